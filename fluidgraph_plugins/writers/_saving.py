"""Saving a result or a network in the format that a name or a suffix chooses."""

from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from fluidgraph_core import (
    Engine,
    InputError,
    Network,
    Presentable,
    Renderer,
    RenderOptions,
    Situation,
    Writer,
    default_engine,
)
from fluidgraph_core.language import _
from fluidgraph_core.options import check_type, wrong_type
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.readers import Conversion
from fluidgraph_plugins.reporting import Report
from fluidgraph_plugins.writers._drafts import AmendingWriter, drafting, unwritable_reported


def save(
    subject: Any,
    path: str | PathLike[str],
    format: str | None = None,
    *,
    engine: Engine | None = None,
    inputs: Collection[Path] = (),
    **options: Any,
) -> None:
    """Write a result, a list of them, a network or a `Conversion`, whole or not at all, and over none of `inputs`.

    The suffix picks the format unless one is named. The options are the fields of `RenderOptions`.
    """
    check_type("path", path, str | PathLike, _("Give the name of a file."))
    first = subject[0] if type(subject) in (list, tuple) and subject else subject
    engine = engine or getattr(first, "engine", None) or default_engine()
    if isinstance(subject, Network | Situation):
        subject = Conversion.of(subject, engine)
    elif isinstance(first, str | list | tuple) or not (
        isinstance(first, Conversion | Presentable | Report | Sequence) or hasattr(first, "to_report")
    ):
        raise wrong_type("subject", first, _("Give a result or a network."))
    takes, inputs = ("network", [*inputs, *subject.inputs]) if isinstance(subject, Conversion) else ("result", inputs)
    chosen, settings = format_for(engine, Path(path).suffix, format, takes), RenderOptions(**options)
    if isinstance(chosen, Writer):
        chosen.check(None, settings)
    with drafting(Path(path), inputs) as draft:
        if isinstance(chosen, Writer):
            with engine.registry.blaming("writers", chosen.name), unwritable_reported(str(path)):
                if isinstance(chosen, AmendingWriter) and Path(path).is_file():
                    chosen.start_from(Path(path), draft)
                chosen.write(subject, draft, settings)
        else:
            with draft.open("wb") as file:
                file.writelines(map(encoded, engine.pieces(subject, chosen.name, settings)))


def format_for(engine: Engine, suffix: str, format: str | None = None, takes: str = "result") -> Renderer | Writer:
    """A name with no suffix gets text."""
    name = format or (None if suffix else "text")
    known: list[Renderer | Writer] = []
    for kind in ("renderers", "writers") if takes == "result" else ("writers",):  # text need not wait for the writers
        known += [each for each in engine.registry.collect(kind).values() if getattr(each, "takes", takes) == takes]
        for each in known:
            if each.name == name or (not name and suffix.lower() in each.suffixes):
                return each
    raise InputError([*_refusal(known, suffix, format).diagnostics, *engine.registry.failures("renderers", "writers")])


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def _refusal(known: Sequence[Renderer | Writer], suffix: str, format: str | None) -> InputError:
    if format:
        message, names = _("No plugin provides '{name}'.").format(name=format), [each.name for each in known]
        return InputError.of("unknown_format", message, _("Choose one of: {names}.").format(names=listing(names, 20)))
    suffixes = listing([each.suffixes[0] for each in known if each.suffixes], 20)
    advice = _("End the name in one of {suffixes}, or name a format with --format.").format(suffixes=suffixes)
    return InputError.of("unknown_format", _("No format writes this as {suffix}.").format(suffix=suffix), advice)
