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
    """A key that identifies the student: equal for all of one student's uploads, and unique to
    them."""
    student: str
    id: str | None
    name: str | None
    """The student's own name for the file. Empty for a folder, and None for something that is not a
    file to grade, such as typed text or a link."""
    attempt: str = ""
    """The date and time of the upload, as text that sorts by time. Uploads with the same value form
    one attempt."""
    version: int = 0
    """Among uploads with the same name, the latest has the highest version."""
    is_late: bool | None = None
    is_dated: bool = True
    """False if the date in `attempt` could not be parsed, so that attempts cannot be ordered."""


Reader = Callable[[Sequence[str]], dict[str, Upload]]
"""Takes all the file names in a download, and parses those that follow one platform's pattern."""

CANVAS, ANONYMOUS = "Canvas", "Canvas (anonymous)"

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_REUPLOAD_SUFFIX = re.compile(rf"-(?:{_UUID}|\d+)(?=(?:\.\w+)?$)")
_CANVAS_END = r"(?:(?P<file>[0-9]{1,18})_(?P<name>.+)|(?:text|link)\.html)"
_MONTHS = (
    ("jan", "ene"),
    ("feb", "fév", "fev"),
    ("mar", "mär", "maa", "mrt"),
    ("apr", "avr", "abr"),
    ("may", "mai", "mei"),
    ("jun", "juin"),
    ("jul", "juil"),
    ("aug", "aoû", "ago"),
    ("sep", "set"),
    ("oct", "okt", "out"),
    ("nov",),
    ("dec", "déc", "dez", "dic"),
)
"""How each month's name starts in English, French, Spanish, Portuguese, German and Dutch."""


def _make_canvas_upload(student: str, match: re.Match[str]) -> Upload:
    """Builds an upload from a parsed Canvas name. Canvas adds a suffix when a name is uploaded
    again, as in `FBoard-1.py`, and this removes the suffix."""
    name = match["name"] and (_REUPLOAD_SUFFIX.sub("", match["name"], count=1) or match["name"])
    owner, version = f"{student}_{match['user']}", int(match["file"] or 0)
    return Upload(owner, student, match["user"], name, version=version, is_late=bool(match["late"]))


def _read_anonymous_canvas(names: Sequence[str]) -> dict[str, Upload]:
    pattern = re.compile(rf"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]+)_{_CANVAS_END}")
    matches = {name: match for name in names if (match := pattern.fullmatch(name))}
    return {
        name: _make_canvas_upload(f"anon_{match['user']}", match) for name, match in matches.items()
    }


def _read_canvas(names: Sequence[str]) -> dict[str, Upload]:
    """Parses Canvas's names, `STUDENT_USERID_FILEID_FILE`. A group's name may end in a number and a
    file's name may begin with one, so `team_1_4567_8910_a.py` is ambiguous. The reading whose user
    id is closest in length to the other user ids is chosen."""
    pattern = re.compile(rf"_(?P<late>(?i:late)_)?(?P<user>[0-9]+)_{_CANVAS_END}")
    readings = {
        name: [reading for at in range(1, len(name)) if (reading := pattern.fullmatch(name, at))]
        for name in names
    }
    plain = [
        found[0] for found in readings.values() if len(found) == 1 or (found and found[0]["late"])
    ]
    usual = median(len(match["user"]) for match in plain) if plain else None

    def rank_reading(match: re.Match[str]) -> tuple[bool, float]:
        digits = len(match["user"])
        return not match["late"], -min(digits, 4) if usual is None else abs(digits - usual)

    chosen = {name: min(found, key=rank_reading) for name, found in readings.items() if found}
    uploads = {
        name: _make_canvas_upload(name[: match.start()], match) for name, match in chosen.items()
    }
    # Reject names that only look like Canvas's, such as `hw_10_2026_ann.py` and `hw_10_2026_bo.py`.
    # In a real download, a file id or a user id has only one name, and no student has two uploads
    # of one name.
    seen: dict[object, object] = {}
    clashes = 0
    for name, match in chosen.items():
        upload = uploads[name]
        facts: list[tuple[object, object]] = [
            (("user", upload.id), upload.student),
            ((upload.owner, match["name"]), name),
        ]
        facts += [(("file", match["file"]), match["name"])]
        clashes += any(seen.get(key, value) != value for key, value in facts)
        seen.update(facts)
    return uploads if 2 * clashes < len(uploads) else {}


def _read_moodle(names: Sequence[str]) -> dict[str, Upload]:
    """Parses the names in a Moodle download. The id is optional, since Moodle's default group has
    none."""
    pattern = re.compile(r"(.+?)(?:_([0-9]*))?_assignsubmission_([a-z]+)_?(.*)")
    return {
        name: Upload(
            match[2] or match[1],
            match[1],
            match[2] or None,
            match[4] if match[3] == "file" else None,
        )
        for name in names
        if (match := pattern.fullmatch(name))
    }


def _read_blackboard(names: Sequence[str]) -> dict[str, Upload]:
    """Parses Blackboard's names, such as `HW_10_j_doe_attempt_DATE_FILE`. The assignment's title
    (`HW_10`) is the longest prefix that most students share, and the user name follows it. The word
    `attempt` may be in any language."""
    pattern = re.compile(r"(.+?_.+?)_[^\W\d_][^_]*_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))")
    matches = {name: match for name in names if (match := pattern.fullmatch(name))}
    owners = {match[1] for match in matches.values()}
    starts = Counter(
        owner[: end + 1] for owner in owners for end, char in enumerate(owner) if char == "_"
    )
    title = max(
        (start for start in starts if 2 * starts[start] > len(owners)), key=len, default=None
    )
    users = {
        owner: owner.removeprefix(title)
        if title and owner.startswith(title)
        else owner.rpartition("_")[2]
        for owner in owners
    }
    return {
        name: Upload(match[1], users[match[1]], users[match[1]], match[3], match[2])
        for name, match in matches.items()
    }


def _read_brightspace(names: Sequence[str]) -> dict[str, Upload]:
    pattern = re.compile(
        r"(?P<id>\d+)-\d+ - (?P<student>.+?) ?- (?P<date>(?:(?! - ).)*?\d{4}(?:(?! - ).)*?),?\s"
        r"(?P<hour>\d\d?)\s?[:_.h]?\s?(?P<minute>\d\d)\s?(?i:(?P<half>[ap])\.?\s?m\.?)?"
        r"(?: - (?P<name>.+))?"
    )
    uploads = {}
    for name in names:
        if match := pattern.fullmatch(name):
            hour = int(match["hour"])
            if match["half"]:
                hour = hour % 12 + (12 if match["half"] in "Pp" else 0)
            day = _read_date(match["date"])
            when = f"{day or match['date']} {hour:02}:{match['minute']}"
            uploads[name] = Upload(
                match["id"],
                match["student"],
                match["id"],
                match["name"] or "",
                when,
                is_dated=bool(day),
            )
    return uploads


def _read_date(text: str) -> str | None:
    """Converts a date with its parts in any order to the form `2026-10-02`. None if the month's
    name is unknown, or if day and month are ambiguous, as in `3/4/2026`."""
    numbers = [int(number) for number in re.findall(r"\d{1,4}", text)]
    words = re.findall(r"[^\W\d_]+", text.lower())
    named = [
        n for word in words for n, prefixes in enumerate(_MONTHS, 1) if word.startswith(prefixes)
    ]
    year, rest = max(numbers), [number for number in numbers if number != max(numbers)]
    if named and len(rest) == 1:
        month, day = named[-1], rest[0]
    elif len(rest) == 2 and numbers[0] == year:
        month, day = rest
    elif len(rest) == 2 and (max(rest) > 12 or rest[0] == rest[1]):
        month, day = sorted(rest)
    else:
        return None
    return f"{year}-{month:02}-{day:02}"


READERS: dict[str, Reader] = {
    "Moodle": _read_moodle,
    "Blackboard": _read_blackboard,
    "Brightspace": _read_brightspace,
    ANONYMOUS: _read_anonymous_canvas,
    CANVAS: _read_canvas,
}
"""The name parser of each course platform. They are tried in order, so the most distinctive
patterns come first."""
