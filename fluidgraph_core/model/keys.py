"""The description of one key of a network file. Checks, the JSON Schema and the docs all derive from it."""

from typing import Any, Literal

from attrs import NOTHING, Factory, field, frozen

from fluidgraph_core.units import Dimension

Form = Literal[
    "text",
    "texts",
    "id",
    "ids",
    "flag",
    "choice",
    "number",
    "numbers",
    "curve",
    "demands",
    "row",
    "rows",
    "labels",
    "changes",
    "table",
]
Range = Literal["any", "positive", "non_negative"]

SMALLEST, LARGEST = 1e-15, 1e15
"""No real network comes near these sizes, and between them no formula overflows."""
LARGEST_LOSS = 1e30
"""Fine tubes have huge resistances, and people shut a valve with a huge loss coefficient."""


@frozen
class Key:
    """A plugin's key names its `table`: one of the file's, such as `pipes`, or `plugins.<name>` for a setting."""

    name: str
    form: Form
    doc: str
    dimension: Dimension = Dimension.NONE
    range: Range = "any"
    choices: tuple[str, ...] = ()
    types: frozenset[str] | None = None
    """The element types that take the key; None for all."""
    required: frozenset[str] | bool = False
    """The element types that need the key, or whether all do."""
    table: str = ""
    default: Any = None
    most: float = LARGEST
    axes: tuple[Dimension, Dimension] = (Dimension.NONE, Dimension.NONE)
    """The dimensions of a curve's points."""
    least: float = field()
    """With `most`, the bounds of a number. Unless it must be positive, it may also be 0."""

    @least.default
    def _least(self) -> float:
        return {"any": -self.most, "positive": SMALLEST, "non_negative": 0.0}[self.range]

    def admits(self, number: float) -> bool:
        """False for NaN."""
        return self.least <= number <= self.most or (number == 0 and self.range != "positive")

    def is_required(self, type: str | None) -> bool:
        return self.required if isinstance(self.required, bool) else type in self.required


def key(
    form: Form,
    doc: str,
    *,
    name: str = "",
    default: Any = None,
    choices: str = "",
    types: str = "",
    required: str | bool = False,
    **details: Any,
) -> Any:
    """Declare a field of the model together with its key in the file."""
    described = Key(
        name,
        form,
        doc,
        choices=tuple(choices.split()),
        types=frozenset(types.split()) or None,
        required=required if isinstance(required, bool) else frozenset(required.split()),
        default=default,
        **details,
    )
    fallback: Any = Factory(dict) if form == "changes" else default
    is_hashed = form not in ("labels", "table")
    return field(default=NOTHING if required is True else fallback, hash=is_hashed, metadata={"key": described})


def number(doc: str, dimension: Dimension = Dimension.NONE, range: Range = "any", **options: Any) -> Any:
    return key("number", doc, dimension=dimension, range=range, **options)
