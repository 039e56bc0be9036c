"""Reads the names that course platforms give to the files and folders in a download."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Upload:
    """One file or folder of a student's."""

    owner: str
    """What is the same for all of one student's uploads, and for nobody else's."""
    student: str
    id: str
    name: str | None
    """What the student called the file. It is empty for a folder, and None if it is no work."""
    attempt: str = ""
    """When it was handed in, in a form that sorts. The uploads of one attempt belong together."""
    version: int = 0
    """Of several files with one name, the highest is the latest."""
    is_late: bool | None = None


Reader = Callable[[Sequence[str]], dict[str, Upload]]
"""Takes all the names in a download, and reads those that have its platform's form."""

CANVAS, ANONYMOUS = "Canvas", "Canvas (anonymous)"

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_AGAIN = re.compile(rf"-(?:{_UUID}|\d+)(?=(?:\.\w+)?$)")
_CANVAS_END = r"(?:(?P<file>[0-9]{1,18})_(?P<name>.+)|(?:text|link)\.html)"
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def _canvas_upload(student: str, match: re.Match[str]) -> Upload:
    """Canvas marks a name that is uploaded again, as in `FBoard-1.py`."""
    name = match["name"] and (_AGAIN.sub("", match["name"], count=1) or match["name"])
    owner, version = f"{student}_{match['user']}", int(match["file"] or 0)
    return Upload(owner, student, match["user"], name, version=version, is_late=bool(match["late"]))


def _anonymous(names: Sequence[str]) -> dict[str, Upload]:
    pattern = re.compile(rf"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]+)_{_CANVAS_END}")
    matches = {name: match for name in names if (match := pattern.fullmatch(name))}
    return {name: _canvas_upload(f"anon_{it['user']}", it) for name, it in matches.items()}


def _canvas(names: Sequence[str]) -> dict[str, Upload]:
    """A group's name may end in a number, and a file's begin with one. So `team_1_4567_8910_a.py`
    has two readings, and the one whose ids are most like the others' is taken."""
    pattern = re.compile(rf"_(?P<late>(?i:late)_)?(?P<user>[0-9]+)_{_CANVAS_END}")
    readings = {
        name: [it for at in range(1, len(name)) if (it := pattern.fullmatch(name, at))]
        for name in names
    }
    plain = [
        found[0] for found in readings.values() if len(found) == 1 or (found and found[0]["late"])
    ]
    usual = median(len(it["user"]) for it in plain) if plain else None

    def oddness(match: re.Match[str]) -> tuple[bool, float]:
        digits = len(match["user"])
        return not match["late"], -min(digits, 4) if usual is None else abs(digits - usual)

    chosen = {name: min(found, key=oddness) for name, found in readings.items() if found}
    uploads = {name: _canvas_upload(name[: it.start()], it) for name, it in chosen.items()}
    # Names that only look like Canvas's, such as `hw_10_2026_ann.py`, repeat what it never does.
    files = Counter(it["file"] for it in chosen.values() if it["file"])
    originals = Counter((uploads[name].owner, it["name"]) for name, it in chosen.items())
    users = Counter(user for user, _ in {(it.id, it.student) for it in uploads.values()})
    return (
        {}
        if max([*files.values(), *originals.values(), *users.values()], default=0) > 1
        else uploads
    )


def _moodle(names: Sequence[str]) -> dict[str, Upload]:
    pattern = re.compile(r"(.+?)_([0-9]+)_assignsubmission_([a-z]+)_?(.*)")
    return {
        name: Upload(it[2], it[1], it[2], it[4] if it[3] == "file" else None)
        for name in names
        if (it := pattern.fullmatch(name))
    }


def _blackboard(names: Sequence[str]) -> dict[str, Upload]:
    """The title of the assignment is what all the names begin with. The rest is the user."""
    pattern = re.compile(r"(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))")
    matches = {name: match for name in names if (match := pattern.fullmatch(name))}
    words = zip(*(it[1].split("_")[:-1] for it in matches.values()), strict=False)
    alike = [len(set(it)) == 1 for it in words]
    title = [*alike, False].index(False)
    users = {name: it[1].split("_", title)[-1] for name, it in matches.items()}
    return {
        name: Upload(it[1], users[name], users[name], it[3], it[2]) for name, it in matches.items()
    }


def _brightspace(names: Sequence[str]) -> dict[str, Upload]:
    pattern = re.compile(
        rf"(?P<id>\d+)-\d+ - (?P<student>.+?) ?- (?P<month>{'|'.join(_MONTHS)})\w* (?P<day>\d\d?), "
        r"(?P<year>\d{4}) (?P<hour>\d\d?)[:_]?(?P<minute>\d\d)\s(?P<half>[AP])M(?: - (?P<name>.+))?"
    )
    uploads = {}
    for name in names:
        if it := pattern.fullmatch(name):
            hour = int(it["hour"]) % 12 + (12 if it["half"] == "P" else 0)
            day = f"{it['year']}-{_MONTHS.index(it['month']) + 1:02}-{int(it['day']):02}"
            when = f"{day} {hour:02}:{it['minute']}"
            uploads[name] = Upload(it["id"], it["student"], it["id"], it["name"] or "", when)
    return uploads


READERS: dict[str, Reader] = {
    "Moodle": _moodle,
    "Blackboard": _blackboard,
    "Brightspace": _brightspace,
    ANONYMOUS: _anonymous,
    CANVAS: _canvas,
}
"""Those with the most telling names come first."""
