"""Results as JSON, with the fields of each `Report`."""

import json
from dataclasses import asdict

from boardwork._grading.model.report import Report, Review, get_review
from boardwork._grading.model.results import Person, Results


def _collect_fields(report: Report) -> dict[str, object]:
    fields = asdict(report, dict_factory=lambda pairs: {k: v for k, v in pairs if k[0] != "_"})
    if report.tests is None:
        del fields["tests"]
    else:
        fields["tests"]["caught_by"] = dict(report.tests.caught_by)
    own = Review(report.score, report.max_score, (), report.score, report.max_score)
    return fields | asdict(get_review(report) or own)


def _describe_person(person: Person) -> dict[str, object]:
    return {"student": person.name, "id": person.id, "email": person.email, "late": person.is_late}


def render(results: Results) -> bytes:
    graded = [(entry, _collect_fields(entry.report)) for entry in results.entries if entry.report]
    if results.is_class:
        missed = [
            _describe_person(entry.person) | {"reason": entry.reason}
            for entry in results.entries
            if not entry.report
        ]
        document: dict[str, object] = {
            "submissions": [
                _describe_person(entry.person) | report | {"doubts": entry.doubts}
                for entry, report in graded
            ],
            "complete": not missed,
            "not_graded": missed,
            "platform": results.platform,
        }
    else:
        document = {"submissions": [report for _, report in graded]}
    return f"{json.dumps(document, indent=2)}\n".encode()
