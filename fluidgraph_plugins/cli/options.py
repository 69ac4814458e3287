"""The options that several commands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click
from attrs import fields, frozen

from fluidgraph_core import Dimension, Document, Engine, InputError, Network, units
from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _
from fluidgraph_core.options import LoadOptions, Option, options_of
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.cli.files import note_input
from fluidgraph_plugins.clock import time_of
from fluidgraph_plugins.studies import OutageOptions
from fluidgraph_plugins.studies.shared import PresentOption
from fluidgraph_plugins.studies.values import checked_options, example_of
from fluidgraph_plugins.what_ifs import Changes, changes_in, measurements_in, what_if

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

STRICT_EXIT = 3
FORMAT = "fluidgraph.format"
"""The key in `ctx.meta` of the format that was asked for, in which a failure is reported as well."""
ON_LOAD = "fluidgraph.on_load"
"""The key in `ctx.meta` of a function that may refuse a network as soon as it is read."""


def current_engine() -> Engine:
    engine: Engine = click.get_current_context().obj
    return engine


@contextmanager
def usage_errors(option: str | None = None) -> Iterator[None]:
    """Treat a rejected input as a wrong value of an option."""
    try:
        yield
    except InputError as error:
        first = error.diagnostics[0]
        raise click.BadParameter(sentences([first.message, first.suggestion]), param_hint=option) from None


def stack(*decorators: Decorator) -> Decorator:
    """Several options as one decorator, in the order of the help text."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def bundle(name: str, kind: type[Any], *options: Decorator) -> Decorator:
    """Options that reach a command as one argument: an attrs class with a field for each."""

    def gather(function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def gathered(*args: Any, **values: Any) -> Any:
            own = {field.name: values.pop(field.name) for field in fields(kind) if field.init}
            return function(*args, **values, **{name: kind(**own)})

        return gathered

    return stack(*options, gather)


@frozen
class Quantity:
    """The type of an option with a unit. It stays text: a head becomes a pressure only with the network's density."""

    __name__ = "quantity"

    dimension: Dimension

    def __call__(self, text: str) -> str:
        try:
            value = units.to_si(text, self.dimension, density=1.0)  # any density serves to check the unit
        except units.DecimalComma:
            raise click.BadParameter(_("'{value}' has a comma; write a decimal point.").format(value=text)) from None
        except (units.UnitError, OverflowError):
            message = _("'{value}' needs a number and a fitting unit, such as '{example}'.")
            raise click.BadParameter(message.format(value=text, example=example_of(self.dimension))) from None
        if value < 0:
            raise click.BadParameter(_("'{value}' is negative.").format(value=text))
        return text


@frozen
class Reading:
    """How network files are read."""

    options: LoadOptions

    @property
    def at(self) -> float | str | None:
        return self.options.get("at")

    def seen_at(self, at: str | None) -> "Reading":
        return Reading(self.options | LoadOptions(at=at))

    def read(self, path: Path) -> Document:
        return current_engine().read(path, **self.options | LoadOptions(guard=note_input))

    def load(self, path: Path) -> Network:
        return current_engine().build(self.read(path), self.at)


@frozen
class NetworkFile:
    path: Path
    reading: Reading

    def read(self) -> Document:
        return self.reading.read(self.path)

    def load(self, since: str | None = None) -> Network:
        """An `--at` on the clock is the first such time `since` an outage starts."""
        reading = self.reading
        if since is not None and reading.at is not None:
            written = reading.seen_at(None).load(self.path)
            reading = reading.seen_at(f"{time_of(written, reading.at, 'at', after=time_of(written, since))} s")
        network = reading.load(self.path)
        if check := click.get_current_context().meta.get(ON_LOAD):
            check(network)
        return network

    def present(self, network: Network, now: tuple[str, ...]) -> Changes:
        """What `--now` says."""
        encoding = self.reading.options.get("data_encoding") or self.reading.options.get("encoding")
        given = checked_options(PresentOption, {"now": now}, network, lambda name: note_input(Path(name)), encoding)
        for warning in given.table_warnings:
            log.warning(str(warning))
        return measurements_in(given.now, current_engine())


def typed_id(text: str) -> str:
    """The type of an id. Under an ASCII locale, the bytes of one typed in UTF-8 arrive undecoded."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")


def _changes(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> Changes:
    with usage_errors():
        return changes_in(texts, current_engine())


def _with_what_ifs(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def changed(*args: Any, scenario: Any, opened: tuple[str, ...], changes: Changes, **values: Any) -> Any:
        if isinstance(scenario, tuple):
            return function(*args, scenario=tuple(what_if(id, opened, changes) for id in scenario or [None]), **values)
        return function(*args, scenario=what_if(scenario, opened, changes), **values)

    return changed


def _note_format(ctx: click.Context, param: click.Parameter, format: str | None) -> str | None:
    ctx.meta[FORMAT] = format
    return format


def format_option(*choices: str) -> Decorator:
    """`--format` among the given choices, the first by default; with none, any renderer's name."""
    if choices:
        kind = click.Choice(choices)
        return click.option("--format", type=kind, default=choices[0], callback=_note_format, help="The output format.")
    return click.option(
        "--format",
        metavar="FORMAT",
        callback=_note_format,
        help="text, json, markdown, csv, html, xlsx, geojson or gpkg. By default the suffix of -o decides.",
    )


# The reader, not click, reports a missing file: that is rejected input and not wrong usage.
PATH = click.Path(path_type=Path, readable=False)

LOADING = options_of(LoadOptions)


def click_option(option: Option) -> Decorator:
    """An option that is left out is None, False or empty, whatever its declared default."""
    kind: Any = option.type
    metavar = option.takes.upper() if isinstance(option.takes, str) else None
    if option.choices:
        kind = click.Choice(option.choices)
    elif isinstance(option.takes, Dimension):
        kind = Quantity(option.takes)
    elif option.takes == "table":
        kind = PATH
    elif option.takes in ("element", "link", "node", "scenario"):
        kind, metavar = typed_id, "ID,ID" if option.commas else "ID"
    elif kind is str:
        kind = typed_id
    elif kind in (int, float):
        kind, metavar = (click.IntRange if kind is int else click.FloatRange)(option.minimum), "N"
    if kind is bool:
        flags = f"{option.long_flag}/--no-{option.long_flag[2:]}" if option.default else option.long_flag
        return click.option(flags, option.name, is_flag=True, default=bool(option.default), help=option.help)
    default = f" By default {option.default}." if option.default and not (option.choices or option.many) else ""
    return click.option(
        option.long_flag,
        option.name,
        type=kind,
        metavar=option.metavar or metavar or (None if option.choices or kind is not typed_id else "TEXT"),
        multiple=option.many,
        required=option.required,
        help=option.help + default + " Repeatable." * option.many,
        **({"default": option.default} if option.choices and option.default else {}),
    )


def shared_option(name: str) -> Decorator:
    """One that the studies share, for another command."""
    return click_option(options_of(OutageOptions)[name])


def _with_reading(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def gathered(*args: Any, **values: Any) -> Any:
        options: Any = {name: values.pop(name) for name in LOADING}
        return function(*args, **values, reading=Reading(options))

    return gathered


reading_options = stack(*map(click_option, LOADING.values()), _with_reading)
network_options = stack(
    click.argument("path", metavar="FILE", type=PATH), reading_options, bundle("source", NetworkFile)
)
solver_option = shared_option("solver")
what_if_options = stack(
    shared_option("fail"),
    click.option(
        "--open", "opened", metavar="ID", type=typed_id, multiple=True, help="A link or source to open. Repeatable."
    ),
    click.option(
        "--set",
        "changes",
        metavar="ID.KEY=VALUE",
        type=typed_id,
        multiple=True,
        callback=_changes,
        help='A new value, as in the file: "P2.diameter=200 mm". Repeatable.',
    ),
)
_scenario_option = partial(click.option, "-s", "--scenario", metavar="ID", type=typed_id)
scenario_options = stack(
    _scenario_option(help="A scenario of the file. By default the network as written."),
    what_if_options,
    solver_option,
    _with_what_ifs,
)
"""Gives `scenario`, which holds what was opened or set, with `fail` and `solver`."""
several_scenario_options = stack(
    _scenario_option(multiple=True, help="A scenario of the file. Repeat it to set options side by side."),
    what_if_options,
    solver_option,
    _with_what_ifs,
)
"""The same, but `scenario` is a tuple of one or more."""
from_option = shared_option("start")
now_option = shared_option("now")
demand_option = shared_option("demand")
strict_option = click.option(
    "--strict", is_flag=True, help="Exit with status 3 if a load is not NORMAL or a failure does harm."
)
