"""What a person is shown before a high-risk write."""

from collections.abc import Callable
from difflib import unified_diff
from typing import Literal

from attrs import frozen

from fluidgraph_core.tools import Hazard

Mode = Literal["interactive", "auto", "reject"]


@frozen
class Approval:
    reason: str
    diff: str

    @classmethod
    def of(cls, hazard: Hazard) -> "Approval":
        old = str(hazard.path) if hazard.before else "/dev/null"
        lines = unified_diff(hazard.before.splitlines(), hazard.after.splitlines(), old, str(hazard.path), lineterm="")
        return cls(hazard.reason, "\n".join(lines))

    def __str__(self) -> str:
        return f"{self.reason}\n{self.diff}"


Approver = Callable[[Approval], bool]


def refuse(approval: Approval) -> bool:
    return False


def approver(mode: Mode, ask: Approver) -> Approver:
    return {"interactive": ask, "auto": lambda approval: True, "reject": refuse}[mode]
