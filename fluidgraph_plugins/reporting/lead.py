"""What a page opens with, for a reader who has ten seconds."""

from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from fluidgraph_plugins.reporting.display import Kind

Tone = Literal["good", "warning", "bad"]


@frozen
class Figure:
    """A number that is shown large."""

    label: str
    value: float | str | None
    """In the units of a table's cell of that kind. Text, such as an id, is shown as it is."""
    kind: Kind = "count"
    of: int | None = None
    """The total, as in 27 of 67."""
    tone: Tone | None = None
    signed: bool = False


@frozen
class Lead:
    subject: str
    """What was done, without the names of the network and the scenario: "Failure sweep", "Shutdown of P33"."""
    sentence: str
    """The answer, in one sentence. Where none would be the whole truth it is empty, and the conclusion stands in."""
    figures: Sequence[Figure] = ()
    """Two to four."""
    caveats: Sequence[str | None] = ()
    """What the answer would mislead without, such as what was not tried, solved or judged. None is skipped."""
    verdict: str | None = None
    """A few words in place of those of the report's tone, such as "No problem found"."""
    spans_scenarios: bool = False
    """Whether it is about several, so that the title names none."""
