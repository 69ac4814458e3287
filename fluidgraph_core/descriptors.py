"""What plugins hand to the engine: frozen descriptions of a solver, a format or a command."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from attrs import Factory, frozen

from fluidgraph_core.document.document import Document, Parsed
from fluidgraph_core.model.network import Network
from fluidgraph_core.model.situation import Situation
from fluidgraph_core.options import LoadOptions
from fluidgraph_core.results.analysis import AnalysisResult
from fluidgraph_core.results.presenting import RenderOptions
from fluidgraph_core.results.state import Obstacle, State

if TYPE_CHECKING:
    import click


@frozen
class Source:
    """What a reader is given."""

    content: bytes | str
    path: Path | None
    options: LoadOptions
    open: Callable[[Path], "Source"]
    """A further file, under the same guard and limits."""
    read: Callable[..., Parsed]
    """Reads a further network file, with any options changed by keyword."""
    contents: dict[str | None, bytes | str] = Factory(dict)
    """Of every file that has been opened for this network so far, by path."""

    @property
    def encoding(self) -> str | None:
        return self.options.get("encoding")


@frozen
class Reader:
    name: str
    suffixes: tuple[str, ...]
    read: Callable[[Source], Parsed]
    """Raises `InputError` where nothing can be made of the file."""
    text_of: Callable[[object], str | None] = lambda model: None
    """The text, in its format, of another library's model that `load` was given; None if it is none of its kind."""


@frozen
class Overlay:
    """Adds to what was read, whatever its format, before it is checked. The highest priority goes first."""

    name: str
    apply: Callable[[Document, Source], Parsed]
    priority: int = 0


@frozen
class Solver:
    name: str
    solve: Callable[[Situation], State | Obstacle]
    priority: int | None = None
    """`auto` tries the highest first; `tree` has 100 and `looped` 0. With None it is used only when asked for."""


class Following(TypedDict, total=False):
    """How an analysis follows what is failed or closed over time."""

    start: float | str | None
    """It has been so since this time, and is seen at the network's instant."""
    look_ahead: bool
    """Whether to give the next 24 h as the result's `outlook`."""
    demand: str
    """`fixed` makes loads under their mark draw in full meanwhile."""
    now: Mapping[str, Mapping[str, Any]] | None
    """What is measured at `start`, or else at the instant, by element and key."""
    actions: Iterable[str]


@frozen
class Simulator:
    """Runs a network over time, for an analysis at a later hour. The engine passes itself first."""

    name: str
    reach: Callable[[Any, Network, float | str], Network]
    """The state in which normal running has the network at a time."""
    follow: Callable[[Any, Situation, str | None, Following], AnalysisResult]
    time_of: Callable[[Network, float | str], int]
    """A time as people write it, in seconds of the run."""
    priority: int = 0
    """The engine uses the highest; the built-in one has 0."""


@frozen
class Renderer:
    """An output format for results of every kind."""

    name: str
    render: Callable[[Any, RenderOptions], str | Iterable[str]]
    """Text that comes in pieces is written as it comes."""
    suffixes: tuple[str, ...] = ()


@frozen
class Writer:
    """An output format that is binary, or is several layers or files."""

    name: str
    write: Callable[[Any, Path, RenderOptions], None]
    """Writes a draft. The draft, and any file put beside it, is moved into place only if nothing is raised."""
    suffixes: tuple[str, ...] = ()
    takes: str = "result"
    """`result` for every kind of result, or `network` for what `convert` writes."""
    check: Callable[[Network | None, RenderOptions], None] = lambda network, options: None
    """Raises `InputError` for what is bound to fail, before the work is done. The network is given once it is read."""


@frozen
class Catalog:
    """Translations of a plugin's messages into one language."""

    name: str
    language: str
    path: Path
    """A compiled gettext file."""


@frozen
class Command:
    name: str
    load: Callable[[], "click.Command"]
    """Called only when the command is run or listed, which keeps start-up short."""
