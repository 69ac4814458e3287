"""A result as `{errors, warnings}`, for the formats that hold nothing else."""

from collections.abc import Mapping
from typing import Any

from fluidgraph_core import Diagnostic, RenderOptions
from fluidgraph_plugins.reporting import report_of


def verdict_of(result: Any, options: RenderOptions) -> Mapping[str, Any]:
    """A study gives its warnings and, unless all is well, its conclusion, so that harm never reads as a clean log."""
    data: Mapping[str, Any] = result.to_dict() if hasattr(type(result), "errors") else {}
    if "errors" in data:
        return data
    report = report_of(result, options)
    conclusion = [] if report.tone == "good" else [Diagnostic("conclusion", "warning", report.conclusion)]
    return {"errors": [], "warnings": [warning.to_dict() for warning in (*conclusion, *report.warnings)]}
