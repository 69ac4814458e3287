"""What a page opens with, for a reader who has ten seconds."""

from collections.abc import Mapping, Sequence
from math import isclose
from typing import Literal

from attrs import frozen

from fluidgraph_core.phrases import listing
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

    @classmethod
    def of_least(cls, label: str, values: Mapping[str, float], kind: Kind) -> "Figure":
        """`label` has a place for the `{id}` of the least, and counts those that tie with it."""
        least = min(values.values())
        tied = [id for id, value in values.items() if isclose(value, least, rel_tol=1e-6)]
        return cls(label.format(id=listing(tied, 1)), least, kind)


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
