"""Grades the submission under /autograder, or under the folder given, and writes the result."""

import contextlib
import json
import os
import sys
from pathlib import Path

import psutil

from boardwork._errors import NotGraded
from boardwork._files import write_atomically
from boardwork._grading.assignments import choose_edition
from boardwork._grading.edition_file.reading import read_file, resolve_rules
from boardwork._grading.grade import grade_one
from boardwork._grading.integrations.gradescope import SUITE_FILE
from boardwork._grading.model.settings import Settings
from boardwork._grading.render import gradescope

USER = "boardwork-student"


def main(root: Path) -> None:
    os.chdir(root / "source")  # The paths in the settings are relative to this folder.
    options = json.loads(Path("settings.json").read_text(encoding="utf-8"))
    is_root = sys.platform != "win32" and os.geteuid() == 0
    rules, suite = options["settings"]["rules"], Path(SUITE_FILE)
    rules = (
        read_file(rules, lambda *_: suite.read_bytes()) if suite.exists() else resolve_rules(rules)
    )
    choices = options["settings"] | {"rules": rules}
    settings = Settings(**choices, workers=1, user=USER if is_root else None)
    try:
        report = grade_one(root / "submission", settings, one_student=True)
        result = gradescope.render_report(report, choose_edition(settings), options["visibility"])
    except Exception as error:
        cause = error.cause if isinstance(error, NotGraded) else f"{type(error).__name__}: {error}"
        output = (
            "Not graded. The autograder failed, and the 0 is no score of your work. "
            f"Submit again, or tell your instructor. The cause: {cause}"
        )
        result = gradescope.write_document(0, output, "visible", [])
    # Kill every process of the student's account. That catches even a daemon that has left its
    # process group.
    for process in psutil.process_iter(["username"]) if settings.user else ():
        if process.info["username"] == settings.user:
            with contextlib.suppress(psutil.Error):
                process.kill()
    write_atomically(root / "results/results.json", result.encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
