"""The pages that derive from the rules and the schema. `python -m tests.rules.generate` writes them."""

import json

from fluidgraph_core import Engine
from fluidgraph_core.document import ROW_TABLES, SINGLE_TABLES, TYPES, Schema
from fluidgraph_core.interpreter import UNITS
from fluidgraph_core.plugins import BUILTIN
from fluidgraph_core.testing import STARTER
from fluidgraph_plugins.cli.commands.schema import json_schema
from fluidgraph_plugins.cli.rulebook import by_title, rules_of
from tests.support import ROOT

REFERENCE = ROOT / "docs" / "reference"
RULE_PAGES = REFERENCE / "rules"
MARK = "<!-- Generated from here on by `python -m tests.rules.generate`. -->\n"

_FORMS = {
    "id": "name",
    "ids": "list of names",
    "texts": "list of text",
    "flag": "true or false",
    "numbers": "list of numbers",
    "curve": "list of points",
    "demands": "list of tables",
    "row": "table",
    "rows": "list of tables",
    "labels": "table of text",
    "table": "file, or list of tables",
    "changes": "table",
}
_RANGES = {"any": "", "positive": " > 0", "non_negative": " ≥ 0"}


def builtin_rules():
    return [rule for rule in rules_of(Engine().registry) if rule.plugin == BUILTIN]


def pages():
    rules, schema = builtin_rules(), Schema()
    return {
        **{RULE_PAGES / f"{rule.code}.md": _rule_page(rule) for rule in rules},
        REFERENCE / "rules.md": _written("rules.md") + _rule_index(rules),
        REFERENCE / "network-file.md": _written("network-file.md") + _key_tables(schema),
        REFERENCE / "network.schema.json": json.dumps(json_schema(schema), indent=1, ensure_ascii=False) + "\n",
    }


def _written(name):
    return (REFERENCE / name).read_text(encoding="utf-8").partition(MARK)[0] + MARK


def _rule_page(rule):
    note = "A short TOML example is laid over the [starter network](../rules.md#the-starter-network)."
    return f"{MARK}# {rule.code} ({rule.severity})\n\n{rule.page}\n" + f"\n{note}\n" * ("```toml" in rule.docs)


def _rule_index(rules):
    text = ""
    for title, group in by_title(rules).items():
        rows = [(f"[{r.code}](rules/{r.code}.md)", r.summary) for r in group]
        text += _section(title, ("Code", "Meaning"), rows)
    return (
        f"{text}\n## The starter network\n\nA TOML example shows only what it is about. Its rows replace those with "
        f"the same id in this network, or are added to it.\n\n```toml\n{STARTER}```\n"
    )


def _key_tables(schema):
    titles = {table: f"`[{table}]`" for table in SINGLE_TABLES} | {table: f"`[[{table}]]`" for table in ROW_TABLES}
    text = ""
    for table, title in (
        titles | {key: f"An item of `{key}`" for key in ("demands", "when", "then")} | {"holds": "`holds`"}
    ).items():
        types = TYPES.get(table, ())
        keys = schema.keys(table, types[0] if len(types) == 1 else None).values()
        rows = [(f"`{key.name}`", _value(key), _use(key, types), key.doc) for key in keys]
        text += _section(title, ("Key", "Value", "Use", "Meaning"), rows)
    return text


def _value(key):
    if key.form == "number":
        return "number" + _RANGES[key.range] + (f", {UNITS[key.dimension][0]}" if key.dimension in UNITS else "")
    return ", ".join(f"`{choice}`" for choice in key.choices) or _FORMS.get(key.form, key.form)


def _use(key, types):
    taking = [kind for kind in types if key.types is None or kind in key.types]
    needing = [kind for kind in taking if key.is_required(kind)]
    parts = [", ".join(taking)] if len(taking) < len(types) else []
    if key.required is True or needing:
        parts.append("required" if needing == taking else f"required for {', '.join(needing)}")
    if key.default not in (None, ()):
        parts.append(f"default `{json.dumps(key.default)}`")
    return "; ".join(parts)


def _section(title, headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return f"\n## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


if __name__ == "__main__":
    for stale in RULE_PAGES.glob("*.md"):
        stale.unlink()
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
