"""SARIF 2.1.0, which code hosts and editors read."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fluidgraph_core import Renderer, RenderOptions, default_engine
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.renderers._findings import verdict_of
from fluidgraph_plugins.renderers.json import json_text


def _render(result: Any, options: RenderOptions) -> str:
    from importlib.metadata import version

    data, registry = verdict_of(result, options), (getattr(result, "engine", None) or default_engine()).registry
    findings = [*data["errors"], *data["warnings"]]
    codes = {code: index for index, code in enumerate(dict.fromkeys(found["code"] for found in findings))}
    docs = {check.name: check.docs for _kind, _plugin, check in registry.checks()}
    rules = [_rule(code, docs.get(code)) for code in codes]
    run = {
        "tool": {"driver": {"name": "FluidGraph", "version": version("fluidgraph"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "properties": {"settings": data.get("settings", [])},
        "results": [_result(found, codes[found["code"]]) for found in findings],
    }
    return json_text({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _rule(code: str, docs: str | None) -> dict[str, Any]:
    if not docs:
        return {"id": code}
    summary = " ".join(docs.partition("\n\n")[0].split())
    return {"id": code, "shortDescription": {"text": summary}, "help": {"text": docs, "markdown": docs}}


def _result(found: Mapping[str, Any], rule: int) -> dict[str, Any]:
    location: dict[str, Any] = {}
    if found["file"]:
        region = {"startLine": found["line"], "startColumn": found["column"] or 1}
        location["physicalLocation"] = {"artifactLocation": {"uri": _uri(found["file"])}}
        location["physicalLocation"] |= {"region": region} if found["line"] else {}
    if elements := list(dict.fromkeys(found["context"].get("elements", ()))):
        location["logicalLocations"] = [{"name": id} for id in elements]
    return {
        "ruleId": found["code"],
        "ruleIndex": rule,
        "level": found["severity"],
        "message": {"text": sentences([found["message"], found["suggestion"]])},
        "locations": [location] if location else [],
        "properties": found["context"],
    }


def _uri(file: str) -> str:
    """From the working folder, which in a build is the repository's, if the file lies under it."""
    path = Path(os.path.normpath(Path(file).absolute()))
    return (
        quote(os.fsencode(path.relative_to(Path.cwd()).as_posix()))
        if path.is_relative_to(Path.cwd())
        else path.as_uri()
    )


renderer = Renderer("sarif", _render, (".sarif",))
