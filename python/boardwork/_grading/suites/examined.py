"""What tests need to know of a solution."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from boardwork._grading.find import gathering
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.language import Language, Solution
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.process import MISHAPS
from boardwork._grading.run.subject import Subject
from boardwork._grading.suites.runner import Outcome, Suite, Tester

if TYPE_CHECKING:
    from boardwork._core import _Seeds


@dataclass(frozen=True)
class Examined:
    """A solution after its exam."""

    submission: Submission
    sources: list[Path]
    language: Language
    subject: Subject
    seeds: "_Seeds"
    gives_wrong_answers: bool

    def solution(self, settings: Settings) -> Solution:
        """With the student's own tests, and none of the instructor's that lie beside them."""
        others = [*map(Path, settings.extra_tests), *settings.unscored_tests]
        submission = gathering.with_its_tests(self.submission, others)
        sources = [it for it in self.sources if it in submission.sources]
        names = self.subject.all_names
        return Solution(submission, sources or self.sources, names, self.gives_wrong_answers)

    def tester(self, solution: Solution, suite: Suite, scratch: Path, settings: Settings) -> Tester:
        skipped = [place for place, _ in self.subject.skipped]
        return Tester(suite, solution.names, skipped, scratch, settings, self.seeds.reply)


def mishap(outcome: Outcome) -> str:
    """What a test did instead of passing."""
    if outcome.loss:
        return MISHAPS[outcome.loss]
    if outcome.error is None:
        return "fails"
    # An object's address would differ from run to run.
    error = re.sub(r" at 0x[0-9a-fA-F]+|(?<=\w)@[0-9a-f]{5,8}\b", "", str(outcome.error))
    return "fails with " + "; ".join(re.split(r"(?:\\n[ +]*)+", error)[:2])
