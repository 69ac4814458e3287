"""The order in which the sections of an .inp file become tables."""

import re

from fluidgraph_core import Parsed, Source
from fluidgraph_core.language import _
from fluidgraph_core.plugins import refusal
from fluidgraph_plugins.readers._text import ENCODING_ADVICE, EXPORT_ADVICE, UNDECODED, text_of
from fluidgraph_plugins.readers.epanet import commands, drawing, links, nodes
from fluidgraph_plugins.readers.epanet.draft import Draft
from fluidgraph_plugins.readers.epanet.options import Options, read_demand_model, read_fluid
from fluidgraph_plugins.readers.epanet.rules import read_rules
from fluidgraph_plugins.readers.epanet.sections import Sections, lines_of, split_sections
from fluidgraph_plugins.readers.epanet.series import Curves, read_patterns
from fluidgraph_plugins.readers.epanet.times import read_times
from fluidgraph_plugins.readers.epanet.units import Scales
from fluidgraph_plugins.readers.epanet.versions import chosen_version, note_difference

_TOML_HEADER = re.compile(r"^[ \t]*\[\[[a-z_]+\]\]", re.MULTILINE)


def translate(source: Source) -> Parsed:
    text = text_of(source, source.encoding or "utf-8-sig", "backslashreplace")
    draft = Draft(lines_of(text), str(source.path) if source.path else None)
    sections = split_sections(draft)
    if draft.diagnostics and _TOML_HEADER.search(text) and not sections["JUNCTIONS"]:
        message = _("This is a TOML file, but it was read as EPANET.")
        raise refusal("unreadable_file", source.path, message, _("Give its name the ending .toml."))
    if not any(lines for name, lines in sections.items() if name != "TITLE"):
        message = _("The file has no rows under EPANET's sections, such as [JUNCTIONS] and [PIPES].")
        raise refusal("unreadable_file", source.path, message, _(EXPORT_ADVICE))
    options, version = Options(draft, sections["OPTIONS"]), chosen_version(source)
    _read_sections(draft, sections, options, options.scales(version or "2.3"))
    if version is None:
        note_difference(draft, sections, options)
    about = {
        "title": "\n".join(draft.text[line.number - 1].strip() for line in sections["TITLE"]),
        "epanet_version": version,
        "epanet_options": options.worth_keeping(has_emitters=bool(sections["EMITTERS"])),
        "unapplied": draft.unapplied,
        "shared_ids": not draft.nodes.keys().isdisjoint(draft.links),
    }
    if stated := {key: value for key, value in about.items() if value}:
        draft.tables.setdefault("network", {}).update(stated)
    if "\\x" in text:
        _hint_at_encoding(draft)
    return Parsed(draft.tables, draft.locate, tuple(draft.diagnostics))


def _read_sections(draft: Draft, sections: Sections, options: Options, scales: Scales) -> None:
    read_fluid(options, scales)
    read_times(draft, sections["TIMES"])
    curves = Curves(draft, sections["CURVES"])
    named = options.word("PATTERN", "1")
    usual_pattern = named if named in read_patterns(draft, sections["PATTERNS"]) else None

    nodes.read_junctions(draft, sections["JUNCTIONS"], scales, usual_pattern)
    nodes.read_sources(draft, [*sections["RESERVOIRS"], *sections["TANKS"]], scales, curves)
    nodes.read_demands(draft, sections["DEMANDS"], scales, usual_pattern, options)
    nodes.read_emitters(draft, sections["EMITTERS"], scales)
    read_demand_model(options, scales)

    links.read_pipes(draft, sections["PIPES"], scales)
    links.read_pumps(draft, sections["PUMPS"], scales, curves)
    links.read_valves(draft, sections["VALVES"], scales, curves)
    links.read_leakage(draft, sections["LEAKAGE"], scales)
    commands.read_status(draft, sections["STATUS"], scales)
    commands.read_controls(draft, sections["CONTROLS"], scales)
    read_rules(draft, sections["RULES"], scales)

    drawing.read_coordinates(draft, sections["COORDINATES"])
    drawing.read_vertices(draft, sections["VERTICES"])
    drawing.read_tags(draft, sections["TAGS"])
    _note_unapplied(draft, sections, options)


def _note_unapplied(draft: Draft, sections: Sections, options: Options) -> None:
    if sections["EMITTERS"] and options.choice("BACKFLOW ALLOWED", ["YES", "NO"], "NO") == "YES":
        draft.skip(options.line("BACKFLOW ALLOWED"))
    if options.word("HYDRAULICS USE", ""):
        draft.skip(options.line("HYDRAULICS USE"))


def _hint_at_encoding(draft: Draft) -> None:
    for name, entry in (*draft.nodes.items(), *draft.links.items()):
        if UNDECODED.search(name):
            message = _("Some ids, such as '{id}', hold bytes that are not text in this encoding.").format(id=name)
            draft.report("legacy_encoding", draft.line_of(entry), 0, message, _(ENCODING_ADVICE), "id", "warning")
            return
