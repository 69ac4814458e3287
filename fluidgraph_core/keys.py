"""The description of one key of a network file. Checks, the JSON Schema and the docs all derive from it."""

from typing import Any, Literal

from attrs import NOTHING, field, frozen

from fluidgraph_core.units import Dimension

Form = Literal["text", "id", "ids", "flag", "choice", "number", "numbers", "curve", "demands", "changes"]
Range = Literal["any", "positive", "non_negative"]


@frozen
class Key:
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


def key(
    form: Form,
    doc: str,
    *,
    name: str = "",
    default: Any = None,
    dimension: Dimension = Dimension.NONE,
    range: Range = "any",
    choices: str = "",
    types: str = "",
    required: str | bool = False,
) -> Any:
    """Declare a field of the model together with its key in the file."""
    described = Key(
        name,
        form,
        doc,
        dimension,
        range,
        tuple(choices.split()),
        frozenset(types.split()) or None,
        required if isinstance(required, bool) else frozenset(required.split()),
    )
    return field(default=NOTHING if required is True else default, metadata={"key": described})


def number(doc: str, dimension: Dimension = Dimension.NONE, range: Range = "any", **options: Any) -> Any:
    return key("number", doc, dimension=dimension, range=range, **options)
