"""How values and messages read on a page: in plain words, and in units that the reader can switch.

A quantity whose unit can be switched stays in its text as `\\x01KIND:SI VALUE\\x02`, and a unit as `\\x01KIND\\x02`,
for `units.js` to word. Users' own text cannot hold these characters, since it is made printable first.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from attrs import asdict, fields, frozen

from fluidgraph_core import RenderOptions, Status
from fluidgraph_core.language import _
from fluidgraph_core.messages import Measure, Message
from fluidgraph_core.model import BASE
from fluidgraph_plugins.renderers.html.words import mark_words, option_words
from fluidgraph_plugins.reporting import Column, Display, Report
from fluidgraph_plugins.reporting.analysis import scenario_words
from fluidgraph_plugins.reporting.display import FLOW_UNITS, PRESSURE_UNITS, SIZES, SWITCHABLE, US_UNITS
from fluidgraph_plugins.reporting.model import Verbatim, labelled
from fluidgraph_plugins.reporting.terminal import printable

NOISE = 1e-9
"""In SI units. What is smaller is rounding error."""
_LEAST_SHOWN = 1e-6
_NOT_IN_A_NAME = r"(?<![A-Za-z0-9_-])"
_WHAT_IF = re.compile(rf"(?P<first>{_NOT_IN_A_NAME}{BASE})?\+(?P<kind>open|set):")
"""As in the scenario `base+open:V3`, where it does not mean that a valve sticks."""


@frozen(slots=False)
class Wording(Display):
    switchable: bool = True
    twins: frozenset[str] = frozenset()
    """The ids that name both a link and a node, and so come with a prefix."""
    ids: frozenset[str] = frozenset()

    @classmethod
    def around(cls, report: Report, switchable: bool = True) -> "Wording":
        analysis = report.analysis
        ids = Counter(
            [*(link.link_id for link in analysis.links), *(node.node_id for node in analysis.nodes)] if analysis else ()
        )
        twins = frozenset(id for id, count in ids.items() if count > 1)
        shared = {field.alias: getattr(report.display, field.name) for field in fields(Display)}
        return cls(**shared, switchable=switchable, twins=twins, ids=frozenset(ids))

    def label(self, column: Column) -> str:
        return f"\x01{column.kind}\x02" if self._switches(column.kind) else Display.label(self, column)

    def quantity(self, kind: str, value: float | None) -> str:
        if value is None or not self._switches(kind):
            return str(Display.quantity(self, kind, value and _denoised(value)))
        return f"\x01{kind}:{exact(value)}\x02"

    def cell(self, column: Column, value: Any) -> str:
        if isinstance(value, str):
            return self.restate(value)
        if value is None or column.kind == "time":
            return Display.cell(self, column, value)
        text = Display.cell(self, column, value if column.kind == "number" else _denoised(value))
        return _without_exponent(text) if "e" in text else text

    def worded(self, column: Column, value: float | str | None) -> str:
        """A value with its unit."""
        if column.kind in ("count", "number") and isinstance(value, int | float) and abs(value) >= 1000:
            return f"{value:{'+' * column.signed},.0f}"
        if value is None or isinstance(value, str) or not self.label(column):
            return self.cell(column, value)
        return "+" * (column.signed and value > 0) + self.quantity(column.kind, value)

    def restate(self, text: str) -> str:
        if isinstance(text, Measure):
            return self.quantity(text.kind, text.value)
        if isinstance(text, Verbatim):
            return Verbatim(printable(text))
        if isinstance(text, Message):
            named = {name: self._part(part) for name, part in text.named_parts.items()}
            return self._spelt(text.template).format(*map(self.restate, text.parts), **named)
        if not isinstance(text, str):
            return text
        return printable(text) if text in self.ids else self._spelt(printable(scenario_words(text)))

    def units_data(self) -> dict[str, Any]:
        """Every unit on offer, and those that the page opens with."""

        def unit(kind: str, name: str) -> dict[str, Any]:
            display = Display.of(RenderOptions(**{f"{kind}_unit": name}), self.density)  # type: ignore[arg-type]
            return asdict(display.unit(kind)) | {"us": name in US_UNITS}

        offered = {"pressure": PRESSURE_UNITS, "flow": FLOW_UNITS}
        return {
            "offered": {kind: {name: unit(kind, name) for name in names} for kind, names in offered.items()},
            "sizes": {system: {kind: asdict(each) for kind, each in sizes.items()} for system, sizes in SIZES.items()},
            "chosen": {"pressure": self.pressure_unit, "flow": self.flow_unit},
        }

    def _part(self, part: Any) -> str:
        """Within a sentence."""
        return _("the network as it is") if part == BASE and part not in self.ids else self.restate(part)

    def _switches(self, kind: str) -> bool:
        return self.switchable and kind in SWITCHABLE

    @cached_property
    def _codes(self) -> dict[str, str]:
        """The words for each status, also as a translation shows it, and for the scenario that changes nothing."""
        marks = mark_words()
        names = [name for name in Status.__members__ if name not in self.ids]
        statuses = {shown: marks.get(name, name) for name in names for shown in (_(name), name)}
        return statuses | {_("scenario {id}").format(id=BASE): _("the network as it is")}

    @cached_property
    def _jargon(self) -> re.Pattern[str]:
        return re.compile(
            f"{_NOT_IN_A_NAME}(?:(?P<code>{'|'.join(map(re.escape, self._codes)) or '$^'})(?![A-Za-z0-9_])"
            r"|(?P<prefix>link|node|open):(?P<id>[^\s,，、。;；)）]+)"
            r"|--(?P<flag>[a-z]+(?:-[a-z]+)*)"
            r"|(?P<exponent>\d(?:\.\d+)?e-\d\d)(?![A-Za-z0-9_]))"
        )

    def _spelt(self, text: str) -> str:
        """Messages serve terminals and programs too, so they hold codes, prefixed ids and flags. A page has words."""
        return self._jargon.sub(self._word_for, _WHAT_IF.sub(_change_in_words, text))

    def _word_for(self, match: re.Match[str]) -> str:
        if match[0] in self.ids:
            return match[0]
        if match["code"]:
            return self._codes[match["code"]]
        if match["flag"]:
            return _("the option “{name}”").format(
                name=option_words().get(match["flag"], match["flag"].replace("-", " "))
            )
        if match["exponent"]:
            return _without_exponent(match["exponent"])
        known = self.ids if match["prefix"] == "open" else self.twins
        id = _longest_start(match["id"], known)
        if id is None:
            return match[0]
        forms = {"link": _("link {id}"), "node": _("node {id}"), "open": _("{id} stuck open")}
        return forms[match["prefix"]].format(id=id) + match["id"][len(id) :]


def _change_in_words(match: re.Match[str]) -> str:
    label = labelled(_("Open all along") if match["kind"] == "open" else _("Changed"), "")
    return label if match["first"] else f" · {label}"


def exact(value: float) -> float:
    """To as many figures as any unit needs."""
    return float(f"{_denoised(value):.8g}")


def column_data(column: Column, values: Sequence[Any], wording: Wording) -> dict[str, Any]:
    """Cells are worded here, unless their unit can be switched."""
    if column.kind in SWITCHABLE:
        cells = [wording.restate(each) if isinstance(each, str) else each and exact(each) for each in values]
        return {"measure": column.kind, "signed": column.signed, "cells": cells}
    return {"cells": [None if value is None else wording.cell(column, value) for value in values]}


def _denoised(value: float) -> float:
    return 0.0 if abs(value) < NOISE else value


def _without_exponent(text: str) -> str:
    value = float(text)
    if abs(value) < _LEAST_SHOWN:
        return f"<{_LEAST_SHOWN:f}"
    return f"{value:.9f}".rstrip("0").rstrip(".")


def _longest_start(text: str, known: frozenset[str]) -> str | None:
    """An id may be followed by a full stop or a colon."""
    return next((each for each in (text, text.rstrip(".:")) if each in known), None)
