"""Helpers for the tests of a plugin. The built-in rules are tested with the same ones.

Each takes the engine to use, such as `Engine([my_plugin])`; by default that with the installed plugins.
"""

import ast
import re
from collections.abc import Iterable, Mapping
from typing import Any

import tomli
import tomli_w

import fluidgraph_core
from fluidgraph_core import Diagnostic, Engine, InputError, default_engine
from fluidgraph_core.checks import section_of
from fluidgraph_core.plugins import BUILTIN

STARTER = """\
nodes = [
  { id = "P1", type = "pump", pressure = "400 kPa" },
  { id = "J1", type = "junction" },
  { id = "L1", type = "load", required_flow = "2 L/s", min_flow = "1.5 L/s", min_pressure = "300 kPa" },
]
pipes = [{ id = "Main", from = "P1", to = "J1", resistance = 1.6e9, diameter = "50 mm" }]
valves = [{ id = "V1", from = "J1", to = "L1", resistance = 5e8 }]
"""
"""A sound network, over which a test or an example lays only what it is about."""

_WHOLE_FILE = "# A whole file"
_BLOCK = re.compile(r"^```(toml|inp|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def over_starter(fragment: str) -> str:
    """The starter network with a fragment of TOML laid over it. A row replaces the one with its id, or is added."""
    starter, tables = tomli.loads(STARTER), tomli.loads(fragment)
    replaced = [row.get("id") for table in (*starter, "inline_pumps", "exchangers") for row in tables.get(table, ())]
    for table, rows in starter.items():
        tables[table] = [row for row in rows if row["id"] not in replaced] + tables.get(table, [])
    return tomli_w.dumps(tables)


def diagnose(text: str, engine: Engine | None = None, format: str = "toml") -> list[Diagnostic]:
    """All that the checks say of a file's text and, if it is valid, of the result of each of its scenarios."""
    engine = engine or default_engine()
    try:
        network = engine.load_text(text, format)
        results = [engine.analyze(network, scenario) for scenario in (None, *network.scenarios)]
    except InputError as error:
        return list(error.diagnostics)
    return [*network.warnings, *(d for result in results for d in result.warnings if d not in network.warnings)]


def audit_text(
    text: str, engine: Engine | None = None, format: str = "toml", settings: Mapping[str, Any] | None = None
) -> list[Diagnostic]:
    """All that an audit finds in a file's text, under the tables of some settings."""
    engine = engine or default_engine()
    try:
        network = engine.load_text(text, format)
    except InputError as error:
        return list(error.diagnostics)
    return list(engine.registry.get("studies", "audit")(network, config=settings or {}, engine=engine).findings)


def codes(diagnostics: Iterable[Diagnostic]) -> list[str]:
    return [diagnostic.code for diagnostic in diagnostics]


def assert_documented(code: str, engine: Engine | None = None) -> None:
    """Fail unless a rule's docs say what and why, each Example gives the code and no other error, and each Fix none.

    A `toml` block is laid over the starter, unless it starts with "# A whole file". An `inp` block is a whole file.
    A `python` block runs with the names of `fluidgraph_core` and the starter as `network`; it gives the diagnostics
    of the error that it raises, or the warnings of its last expression.
    """
    engine = engine or default_engine()
    named = [
        (plugin == BUILTIN, kind, rule.docs) for kind, plugin, rule in engine.registry.checks() if rule.name == code
    ]
    _require(bool(named), f"no rule has the code {code}")
    _is_built_in, kind, docs = min(named)
    audited = code if kind in ("model_checkers", "run_checkers") or "fluidgraph: ignore" in docs else None
    _require(bool(section_of(docs, "Why")), f"{code} needs a summary and a '## Why' in its docstring")
    for title, fires in (("Example", True), ("Fix", False)):
        blocks = _BLOCK.findall(section_of(docs, title))
        _require(bool(blocks), f"{code} needs a fenced block under '## {title}' in its docstring")
        for language, source in blocks:
            found = _run(language, source, engine, audited)
            other_errors = [d for d in found if d.severity == "error" and d.code != code]
            complaint = "\n".join([f"This {title} of {code}:", source, f"gave {codes(found)}", *map(str, found)])
            _require((code in codes(found)) == fires and not other_errors, complaint)


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise AssertionError(message)


def _run(language: str, source: str, engine: Engine, audited: str | None) -> list[Diagnostic]:
    if language == "python":
        return _run_python(source, engine)
    if language == "toml" and not source.startswith(_WHOLE_FILE):
        try:
            source = over_starter(source)
        except tomli.TOMLDecodeError:
            source = STARTER + source
    if audited:
        return audit_text(source, engine, language, {"rules": {audited: {}}})
    return diagnose(source, engine, language)


def _run_python(source: str, engine: Engine) -> list[Diagnostic]:
    names: dict[str, Any] = {name: getattr(fluidgraph_core, name) for name in fluidgraph_core.__all__}
    names |= {name: getattr(engine, name) for name in ("load", "load_text", "load_data", "analyze")}
    names["network"] = engine.load_text(STARTER)
    *statements, last = ast.parse(source).body
    try:
        exec("\n".join(map(ast.unparse, statements)), names)
        return list(getattr(eval(ast.unparse(last), names), "warnings", ()))
    except InputError as error:
        return list(error.diagnostics)
