"""The findings of a result, for the formats that hold nothing else."""

from collections.abc import Mapping
from typing import Any

from fluidgraph_core import InputError
from fluidgraph_core.language import _


def verdict_of(result: Any, format: str) -> Mapping[str, Any]:
    """Its JSON. A result of another kind is refused, or a harmful failure would pass for a clean report."""
    data: Mapping[str, Any] = result.to_dict() if hasattr(result, "to_dict") else {}
    if "errors" not in data:
        message = _("The format '{format}' holds only the findings of `check` and `audit`.").format(format=format)
        raise InputError.of("unknown_format", message, _("Choose another format, such as json."))
    return data
