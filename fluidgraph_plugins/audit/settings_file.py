"""Finding a project's settings, and reading them under the checks that a network's keys get."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import tomli
from attrs import evolve

from fluidgraph_core import Diagnostic, Dimension, Document, InputError, Key, Parsed, Problem
from fluidgraph_core.checks import Check
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document import Schema
from fluidgraph_core.interpreter import InterpretedRows, unit_advice
from fluidgraph_core.language import _
from fluidgraph_core.plugins import BUILTIN, Registry, file_order, source_of
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.advice import misnamed
from fluidgraph_plugins.audit.settings import RuleSettings, Settings
from fluidgraph_plugins.readers.toml.parsing import parse

OWN_FILE, SHARED_FILE = "fluidgraph.toml", "pyproject.toml"

_TOP = "settings"
_TOP_KEYS = (
    Key("select", "texts", "Rules to run on top of the defaults."),
    Key("ignore", "texts", "Rules not to run."),
    Key("rules", "changes", "A table for each rule."),
)
_RULE_KEYS = (
    Key("severity", "choice", "An error fails a build.", choices=("error", "warning")),
    Key("except", "texts", "Ids, and tags as in tag:trunk, that the rule leaves alone."),
)
_LEAST_BARE_PRESSURE = 2000
_STATEMENT = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*[^#\s]")


def nearest_settings(network_file: str | None, may_read: Callable[[Path], bool] = lambda path: True) -> Path | None:
    """The first in the file's folder or above. It is named from the working folder if the file is."""
    for folder in Path(os.path.abspath(network_file)).parents if network_file else ():  # noqa: PTH100
        for path in (folder / OWN_FILE, folder / SHARED_FILE):
            if may_read(path) and os.path.isfile(path) and (path.name == OWN_FILE or _has_our_table(path)):  # noqa: PTH113
                return path if Path(network_file or "").is_absolute() else Path(os.path.relpath(path))
    return None


def read_settings(registry: Registry, given: Path | Mapping[str, Any] | None, density: float | None) -> Settings:
    """`density` is the network's, by which a limit may be stated as a head."""
    file = None if given is None or isinstance(given, Mapping) else str(given)
    try:
        parsed = _parsed(registry, given) if isinstance(given, Path) else Parsed(given or {})
    except InputError as error:
        return Settings(file, diagnostics=error.diagnostics)
    if not (parsed.tables or parsed.diagnostics):
        return Settings(file)
    return _SettingsReader(registry, parsed, file, density).settings()


def _has_our_table(path: Path) -> bool:
    """One that names it and cannot be read counts, so that its fault is reported."""
    try:
        content = path.read_bytes()
    except OSError:
        return False
    try:
        return b"fluidgraph" in content and "fluidgraph" in tomli.loads(content.decode("utf-8-sig")).get("tool", ())
    except (ValueError, TypeError, RecursionError):
        return b"tool.fluidgraph" in content


def _parsed(registry: Registry, path: Path) -> Parsed:
    source = source_of(registry, {}, path)
    if isinstance(source.content, bytes) and not _STATEMENT.search(source.content.removeprefix(b"\xef\xbb\xbf")):
        return Parsed({})
    parsed = parse(source)
    tool = parsed.tables.get("tool")
    if isinstance(tool, Mapping) and "fluidgraph" in tool and (path.name != OWN_FILE or len(parsed.tables) == 1):
        return Parsed(tool["fluidgraph"], lambda way: parsed.locate(("tool", "fluidgraph", *way)), parsed.diagnostics)
    if path.name == SHARED_FILE and not parsed.diagnostics:
        message = _("The file has no table [tool.fluidgraph].")
        raise InputError([Diagnostic("unknown_table", "error", message, file=str(path))])
    return parsed


class _SettingsReader:
    def __init__(self, registry: Registry, parsed: Parsed, file: str | None, density: float | None) -> None:
        self._registry, self._parsed, self._file, self._density = registry, parsed, file, density
        self._found = list(parsed.diagnostics)

    def settings(self) -> Settings:
        top = self._table(self._parsed.tables, _TOP_KEYS, ())
        rules = {str(code): self._rule(str(code), table) for code, table in top.get("rules", {}).items()}
        named = [(code, True) for code in rules]
        for key in ("select", "ignore"):
            named += [(name, key == "select") for n, name in enumerate(top.get(key, ())) if self._knows(name, (key, n))]
        # A code goes before its group or its plugin, and otherwise `ignore` before `select`.
        chosen = {code: is_on for name, is_on in named for code in self._registry.warning_codes(name)}
        found = sorted(self._found, key=lambda diagnostic: file_order(diagnostic, self._file))
        return Settings(self._file, chosen | dict(named), rules, tuple(found))

    def _rule(self, code: str, table: Any) -> RuleSettings:
        path, checks = (
            ("rules", code),
            [check for _kind, _plugin, check in self._registry.checks() if check.name == code],
        )
        if not checks or not (any(check.parameters for check in checks) or code in self._registry.warning_codes()):
            self._refuse(code, path, self._registry.warning_codes())
            return RuleSettings()
        keys = {key.name: key for check in checks for key in check.parameters}
        is_binding = any(check.is_binding for check in checks)
        values = self._table(table, (*keys.values(), *(() if is_binding else _RULE_KEYS)), path)
        for name in values.keys() & keys.keys():
            is_bare = keys[name].dimension is Dimension.PRESSURE and not isinstance(table[name], str)
            if is_bare and 0 < values[name] < _LEAST_BARE_PRESSURE:
                message = _("{key} = {value:g} means {value:g} {unit}, which is unusual.")
                message = message.format(key=name, value=values.pop(name), unit="Pa")
                self._report("suspicious_unit", Problem(message, (*path, name), unit_advice(keys[name])))
        exceptions = {
            name: self._parsed.locate((*path, "except", n)) for n, name in enumerate(values.pop("except", ()))
        }
        severity = values.pop("severity", None)
        return RuleSettings(values, severity, exceptions)

    def _knows(self, name: str, path: KeyPath) -> bool:
        registry = self._registry
        if not (known := bool(registry.warning_codes(name)) or name in registry.blocked):
            groups = {check.group or plugin for _kind, plugin, check in registry.checks()}
            self._refuse(name, path, [*registry.warning_codes(), *groups])
        return known

    def _refuse(self, name: str, path: KeyPath, known: list[str]) -> None:
        if name in self._registry.blocked:
            return
        if any(check.name == name for _kind, _plugin, check in self._registry.checks()):
            message = _("'{name}' is no warning, so it cannot be chosen, ignored or blocked.").format(name=name)
            self._report("unknown_rule", Problem(message, path, _("Mend what it reports.")))
        else:
            message, advice = (
                _("No rule has the code '{name}'.").format(name=name),
                _("`fluidgraph rules` lists the codes."),
            )
            self._report("unknown_rule", misnamed(message, path, advice, name=name, known=Names(known, likeness=0.7)))

    def _table(self, table: Any, keys: tuple[Key, ...], path: KeyPath) -> dict[str, Any]:
        """Its usable values. It is put to the validators as a plugin's table in an otherwise empty network file."""
        schema = Schema(evolve(key, table=f"plugins.{_TOP}") for key in keys)
        tables = {"plugins": {_TOP: table}, "fluid": {"density": self._density}}
        document = Document(Parsed(tables), schema, InterpretedRows)
        values, reported = dict(next((row.values for row in document.rows["plugins"]), {})), len(self._found)
        if isinstance(table, Mapping) and values.keys() == table.keys():
            return values
        for code, problem in self._problems(document):
            self._report(code, evolve(problem, path=(*path, *problem.path[2:])))
        for key in keys if len(self._found) == reported else ():
            if key.name in table and key.name not in values:
                message = _("The {name} '{value}' is a head, but the network states no density.")
                advice = _("Give a pressure, such as '{example}'.").format(example="140 kPa")
                self._report(
                    "wrong_unit",
                    Problem(message.format(name=key.name, value=table[key.name]), (*path, key.name), advice),
                )
        return values

    def _problems(self, document: Document) -> Iterator[tuple[str, Problem]]:
        document.offered = dict.fromkeys(("solvers", "warnings", "blocked"), ())
        rules: Mapping[str, Check] = self._registry.collect("validators")
        for code, rule in rules.items():
            if rule.is_binding and self._registry.providers["validators", code] == BUILTIN:
                yield from ((code, problem) for problem in rule.check(document) if problem.path[:1] == ("plugins",))

    def _report(self, code: str, problem: Problem) -> None:
        document = Document(self._parsed, Schema(), InterpretedRows, self._file)
        location = ".".join(step for step in problem.path if isinstance(step, str))
        self._found.append(evolve(document.diagnose(code, "error", problem), location=location or None, edit=None))
