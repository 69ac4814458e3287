"""What every study's result offers, beside its report."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from attrs import frozen

from fluidgraph_core import Diagnostic, Engine, Presentable
from fluidgraph_core.language import _
from fluidgraph_core.tools import Reply
from fluidgraph_plugins.reporting import Column
from fluidgraph_plugins.studies.replies import Excerpt, Page

Data = Mapping[str, Any]
"""A result as JSON holds it."""
Values = Mapping[tuple[str, ...], float | None]
"""By the ids of an element or a combination. None is unsolved."""
Totals = Sequence[tuple[Column, float | None]]


@frozen
class Scores:
    """The figures by which one option is set against another. In each list, the most telling comes first."""

    totals: Totals
    element: Column
    measures: Sequence[tuple[Column, Values]]
    passes: bool
    more_is_better: bool = False
    """Of the measures, and of the totals of the same kind. Of any other total, less is better."""
    is_judged: bool = True
    """False where it has no loads or some are not judged, so that its totals may be too low."""
    if_unlisted: float | None = None
    """The measure of a single element that only another option has."""
    are_sections: bool = False
    """Whether several ids name one place on the map, and not a combination of failures."""


class Result(Presentable):
    __slots__ = ()

    study: ClassVar[str]
    """The study's name, which is also that of its command. `to_dict` gives it as `study`."""
    table_names: ClassVar[Sequence[str]] = ()
    """All the tables that its report may have, if it says so. Any other is then refused before the work."""
    newest_schema: ClassVar[int] = 1
    """The highest `schema_version` that `scores_of` understands."""

    if TYPE_CHECKING:

        @property
        def passes(self) -> bool:
            """What `--strict` asks."""

        @property
        def warnings(self) -> Sequence[Diagnostic]: ...

    @classmethod
    def scores_of(cls, data: Data) -> Scores:
        """From its JSON, so that a saved result serves as well. It raises whatever a damaged one makes it raise."""
        raise NotImplementedError

    @classmethod
    def check_export(cls, name: str, path: Path, engine: Engine) -> None:
        """Raise an `InputError`, before the work, if that export of its study could not be written there."""

    @classmethod
    def is_scored(cls) -> bool:
        return any("scores_of" in vars(each) for each in cls.__mro__ if each is not Result)

    @property
    def totals(self) -> dict[str, float | None]:
        return {column.key: total for column, total in self.scores_of(self.to_dict()).totals}

    @property
    def measures(self) -> dict[str, Values]:
        """For each figure that elements are compared by, its value for each of them."""
        return {column.key: values for column, values in self.scores_of(self.to_dict()).measures}

    def to_reply(self, excerpt: Excerpt) -> Reply:
        """What a language model reads. By default it is the JSON, with the tables cut to size."""
        data = self.to_dict()
        for name, rows in data.items():
            if name == self.main_table:
                data[name] = excerpt.page(rows)
            elif isinstance(rows, list) and rows and isinstance(rows[0], Mapping):
                data[name] = Page(rows, share=0.1, how="The command line lists them all.")
        return Reply(data, self.warnings)


def number(value: Any) -> float | None:
    """A figure of a saved result, which may be damaged."""
    if value is not None and (isinstance(value, bool) or not math.isfinite(value)):
        raise TypeError(value)
    return None if value is None else float(value)


def unsolved_total(count: int) -> tuple[Column, float]:
    return Column("unsolved", _("Unsolved"), "count"), count


def is_judged(data: Data) -> bool:
    doubts = {"unrated_loads", "unjudged_loads", "missing_rules", "no_loads"}
    return doubts.isdisjoint(warning["code"] for warning in data.get("warnings", ()))
