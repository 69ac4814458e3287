"""The findings that are known already, by file, code and element, so that edits elsewhere leave them known."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from attrs import frozen

from fluidgraph_core import InputError
from fluidgraph_core.language import _
from fluidgraph_plugins.inspection.findings import Finding
from fluidgraph_plugins.writers import drafting

Known = frozenset[tuple[str, str]]
"""Codes, each with an element."""
_KIND, _VERSION = "fluidgraph baseline", 1


def key_of(finding: Finding) -> tuple[str, str]:
    if finding.elements:
        return finding.code, str(finding.elements[0])
    return finding.code, finding.problem.field or "".join(map(str, finding.problem.path[:1]))


@frozen
class Baseline:
    path: Path
    files: Mapping[str, Known]

    @classmethod
    def read(cls, path: Path, may_be_new: bool = False) -> "Baseline":
        try:
            data = json.loads(path.read_text("utf-8-sig"))
            if (data["kind"], data["schema_version"]) != (_KIND, _VERSION):
                raise ValueError(path)
            return cls(path, {file: _known(codes) for file, codes in data["files"].items()})
        except FileNotFoundError:
            if may_be_new:
                return cls(path, {})
            message, advice = _("The file '{path}' does not exist."), _("Write it first with --update-baseline.")
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            message = _("'{path}' cannot be read as a baseline.")
            advice = _("Name another file, or delete this one and write it again with --update-baseline.")
        raise InputError.of("invalid_baseline", message.format(path=path), advice)

    def known_in(self, file: str | None, is_alone: bool) -> Known:
        """The baseline of a single model also serves a single copy of it under another name."""
        if is_alone and len(self.files) == 1:
            return next(iter(self.files.values()))
        return self.files.get(self._name(file), frozenset())

    def updated(self, audited: Iterable[tuple[str | None, Known, bool]]) -> "Baseline":
        """Other files keep their entries, and so does one of which not every rule could be run."""
        files = dict(self.files)
        for file, known, is_whole in audited:
            name = self._name(file)
            files[name] = known if is_whole else known | files.get(name, frozenset())
        return Baseline(self.path, files)

    def write(self, inputs: list[Path]) -> None:
        files: dict[str, dict[str, list[str]]] = {name: {} for name in sorted(self.files)}
        for name, codes in files.items():
            for code, element in sorted(self.files[name]):
                codes.setdefault(code, []).append(element)
        text = json.dumps({"kind": _KIND, "schema_version": _VERSION, "files": files}, indent=1, ensure_ascii=False)
        with drafting(self.path, inputs) as draft:
            draft.write_bytes(f"{text}\n".encode(errors="backslashreplace"))

    def _name(self, file: str | None) -> str:
        """From the baseline's own folder, so that it serves in any checkout."""
        try:
            return Path(os.path.relpath(file, self.path.parent)).as_posix() if file else ""
        except ValueError:  # another drive
            return Path(file or "").as_posix()


def _known(codes: Mapping[str, list[str]]) -> Known:
    if not all(isinstance(elements, list) for elements in codes.values()):
        raise TypeError(codes)
    return frozenset((code, element) for code, elements in codes.items() for element in elements)
