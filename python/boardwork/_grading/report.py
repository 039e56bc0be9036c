"""The public classes of a report. Stored pickles name this module, so it must keep these names."""

from boardwork._grading.model.report import Fault, Report, RuleResult, SourceLine, SuiteResult

__all__ = ["Fault", "Report", "RuleResult", "SourceLine", "SuiteResult"]


def _render_for_notebook(report: Report) -> str:
    from boardwork._grading.render import html

    return html.fragment(report)


# Jupyter looks for this method. It is added here, so that the model needs no renderer.
Report._repr_html_ = _render_for_notebook  # type: ignore[attr-defined]
