"""What a person is shown before a high-risk write."""

from collections.abc import Callable
from difflib import unified_diff
from typing import Literal

from fluidgraph_core.tools import Hazard

Mode = Literal["interactive", "auto", "reject"]
Approver = Callable[[str], bool]
"""Is given the reason and the diff."""


def reason_and_diff(hazard: Hazard) -> str:
    old = str(hazard.path) if hazard.before else "/dev/null"
    lines = unified_diff(hazard.before.splitlines(), hazard.after.splitlines(), old, str(hazard.path), lineterm="")
    return "\n".join([hazard.reason, *lines])


def approver(mode: Mode, ask: Approver) -> Approver:
    return {"interactive": ask, "auto": lambda approval: True, "reject": lambda approval: False}[mode]
