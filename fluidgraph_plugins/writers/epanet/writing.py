"""From a network to the bytes of an .inp file, which are read again to prove that they state it."""

import codecs
from collections.abc import Collection
from itertools import chain

from attrs import evolve

from fluidgraph_core import InputError, Network
from fluidgraph_core.language import _
from fluidgraph_core.model import Options as NetworkOptions
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.readers import Conversion
from fluidgraph_plugins.readers.conversion import plain_engine
from fluidgraph_plugins.readers.epanet.draft import Draft, Line
from fluidgraph_plugins.readers.epanet.options import SUCKING_EMITTERS, Options
from fluidgraph_plugins.readers.epanet.units import Scales
from fluidgraph_plugins.writers.epanet.equivalents import in_epanet_terms
from fluidgraph_plugins.writers.epanet.limits import caveats, friction_keys, pass_marks, refusal, refuse_inexpressible
from fluidgraph_plugins.writers.epanet.operation import Operation
from fluidgraph_plugins.writers.epanet.original import Original
from fluidgraph_plugins.writers.epanet.patching import Patch
from fluidgraph_plugins.writers.epanet.rows import Elements, Habits, Rows, grouped, number


def inp_of(conversion: Conversion) -> bytes:
    if actions := conversion.situation.actions:
        message = _("EPANET cannot hold a link against its controls, as these actions do: {actions}.")
        advice = _("Write them as [[controls]] with a time, or leave the scenario out.")
        raise InputError([refusal(message.format(actions=listing(actions)), advice)])
    content, base = conversion.original or (b"", None)
    version = conversion.options.get("epanet_version")
    refuse_inexpressible(evolve(conversion.situation.network, options=_options(conversion.network, base, version)))
    encoding = codecs.lookup(conversion.options.get("encoding") or "utf-8").name.removesuffix("-sig")
    original = Original(content.decode(encoding, "surrogateescape"), content.decode(encoding, "backslashreplace"))
    network = in_epanet_terms(conversion.situation, original.usual_pattern)
    network = evolve(network, options=_options(network, base, version))
    conversion.caveats[:] = caveats(conversion.network, network, is_metric=_scales(network).length == 1)
    habits = original.habits([link.id for link in network.links])

    before, after = _rows(base, habits) if base else {}, _rows(network, habits)
    if before == after:
        return content
    patch = Patch(original)
    patch.change(before, after if base else _first_options(network) | after)
    patch.change({}, _new_curves(habits, original, patch.words))
    try:
        written = (patch.text() + ("" if base else "\n[END]\n")).encode(encoding, "surrogateescape")
    except UnicodeEncodeError as error:
        message = _("'{text}' cannot be written in this encoding.").format(text=error.object[error.start : error.end])
        raise InputError([refusal(message, _("Rename it."))]) from None
    _prove(written.decode(encoding, "backslashreplace"), network, after, habits)
    return written


def _options(network: Network, base: Network | None, version: str | None) -> NetworkOptions:
    """An edited file keeps its units, and a new one gets a title."""
    options = network.options
    if base:
        return evolve(options, epanet_options=base.options.epanet_options, epanet_version=base.options.epanet_version)
    return evolve(options, title=options.title or network.name, epanet_version=version or options.epanet_version)


def _new_curves(habits: Habits, original: Original, named: Collection[str]) -> Rows:
    return {
        ("CURVES", name): [(name, *point) for point in points]
        for points, name in habits.curves.items()
        if name in named and ("CURVES", name) not in original.lines
    }


def _rows(network: Network, habits: Habits) -> Rows:
    scales = _scales(network)
    return grouped(chain(Elements(scales, habits).rows(network), Operation(network, scales).rows()))


def _stated_options(network: Network) -> list[Line]:
    return [
        Line(1, "OPTIONS", words) for row in ("UNITS LPS", *network.options.epanet_options) if (words := row.split())
    ]


def _scales(network: Network) -> Scales:
    options = Options(Draft([""], None), _stated_options(network))
    options.gravity, options.emitter_exponent = (network.fluid.density or 1000) / 1000, network.options.emitter_exponent
    options.friction_key = friction_keys(network)[0]
    return options.scales(network.options.epanet_version or "2.3")


def _first_options(network: Network) -> Rows:
    """A new file's units and accuracy, and the pass mark if all loads have the same."""
    rows: Rows = {("OPTIONS", line.tokens[0].upper()): [tuple(line.tokens)] for line in _stated_options(network)}
    if SUCKING_EMITTERS in network.options.epanet_options or network.options.epanet_version == "2.2":
        rows.pop(("OPTIONS", "BACKFLOW"), None)  # it is EPANET's default, and 2.2 knows no such option
    marks = list(pass_marks(network))
    if len(marks) == 1 and (mark := marks.pop()):
        rows["OPTIONS", "REQUIRED PRESSURE"] = [("REQUIRED PRESSURE", number(mark, _scales(network).pressure))]
    return rows


def _prove(text: str, network: Network, wanted: Rows, habits: Habits) -> None:
    advice = _("Change it in EPANET instead.")
    try:
        again = plain_engine().load_text(text, "inp", epanet_version=network.options.epanet_version)
    except InputError as error:
        message = _("EPANET would refuse the row '{row}': {cause}")
        causes = [message.format(row=" ".join((e.source_line or "").split()), cause=e.message) for e in error.errors]
        raise InputError(refusal(cause, advice) for cause in causes) from None
    found = _rows(again, habits)
    if lost := [f"[{key[0]}] {key[1]}".strip() for key in wanted | found if wanted.get(key) != found.get(key)]:
        raise InputError([refusal(_("These parts cannot be written as they are meant: {names}."), advice, lost)])
