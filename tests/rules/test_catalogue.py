"""Every code has docs, a failing fixture and a passing one, and the pages made from them are current."""

import re

import jsonschema
import pytest
import tomli

from fluidgraph_core import Engine, Problem, Validator, hookimpl, load
from fluidgraph_core.document import Schema
from fluidgraph_core.testing import assert_documented, codes
from fluidgraph_plugins.cli.commands.schema import json_schema
from fluidgraph_plugins.readers import convert
from tests.rules.generate import RULE_PAGES, builtin_rules, pages
from tests.rules.support import refusal
from tests.support import EXAMPLES, NETWORKS, ROOT, SHARED, needs_shared

RULES = builtin_rules()


@pytest.mark.parametrize("code", [rule.code for rule in RULES])
def test_each_rule_keeps_what_its_docs_promise(code, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert_documented(code)


SOUND_DOCS = 'Hot.\n\n## Why\nSo.\n\n## Example\n```toml\nnetwork.name = "hot"\n```\n\n## Fix\n```toml\n```'


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("## Why", "## Whence", "Why"),
        ("## Example", "## Sample", "under '## Example'"),
        ("## Fix", "## Mend", "under '## Fix'"),
        ('"hot"', '"cold"', "This Example"),
        ("```toml\n```", '```toml\nnetwork.name = "hot"\n```', "This Fix"),
        ("```toml\n```", "```toml\nnetwork.name = 1\n```", "wrong_type"),
    ],
)
def test_docs_that_fall_short_fail(old, new, complaint):
    def engine(docs):
        class Plugin:
            @hookimpl
            def fluidgraph_validators(self):
                return [
                    Validator("hot", "warning", lambda d: [Problem("Hot.")] * (d.options.get("name") == "hot"), docs)
                ]

        return Engine([Plugin()])

    assert_documented("hot", engine(SOUND_DOCS))
    with pytest.raises(AssertionError, match=complaint):
        assert_documented("hot", engine(SOUND_DOCS.replace(old, new)))


def test_the_generated_pages_are_current():
    wanted = pages()
    stale = [
        p.name for p in {*wanted, *RULE_PAGES.iterdir()} if not p.exists() or p.read_text("utf-8") != wanted.get(p)
    ]
    assert not stale, "run: python -m tests.rules.generate"


def test_the_broken_example_shows_many_codes_in_file_order():
    found = refusal(load, EXAMPLES / "broken.toml")
    assert [(d.line, d.code) for d in found] == [
        (10, "suspicious_unit"),
        (12, "invalid_numeric_range"),
        (22, "min_flow_above_required"),
        (23, "wrong_unit"),
        (31, "invalid_choice"),
        (40, "unknown_endpoint"),
        (48, "invalid_numeric_range"),
        (52, "duplicate_id"),
        (56, "unknown_key"),
        (72, "unknown_target"),
        (76, "wrong_type"),
    ]
    assert all(d.suggestion and d.source_line for d in found)
    assert not any(re.search(r"(?<![\w'])[1-9]", d.suggestion) for d in found), "a suggestion offers a value"


@needs_shared
def test_public_networks_raise_no_false_alarm():
    small = [path for path in NETWORKS.glob("*.inp") if path.stat().st_size < 1e6]
    found = {(path.stem, code) for path in small for code in codes(load(path).warnings)}
    assert len(small) > 25
    assert found == {("rs_controls", "no_loads")}
    assert all(load(path).nodes for path in (SHARED / "cases").glob("*.inp"))


EDITOR = jsonschema.Draft7Validator(json_schema(Schema()))


def test_the_json_schema_takes_valid_files():
    jsonschema.Draft7Validator.check_schema(EDITOR.schema)
    texts = [path.read_text("utf-8") for path in EXAMPLES.glob("*.toml") if path.stem != "broken"]
    texts += [convert(EXAMPLES / "town.inp").text, 'nodes = [{ id = "a", type = "Junction" }]']
    texts += [block for rule in RULES for block in re.findall(r"```toml\n(.*?)```", rule.section("Fix"), re.DOTALL)]
    assert [error.message for text in texts for error in EDITOR.iter_errors(tomli.loads(text))] == []


@pytest.mark.parametrize(
    "text",
    [
        "node = []",
        'nodes = [{ id = "a", type = "lode" }]',
        'nodes = [{ id = "a", type = "junction", pressure = 1e5 }]',
        'pipes = [{ id = "a", resistance = 0 }]',
        'pipes = [{ id = "a", diameter = "50" }]',
        'scenarios = [{ id = "a", failed = "V1" }]',
        'scenarios = [{ id = "a", set.V1.to = "J1" }]',
    ],
)
def test_the_json_schema_refuses_mistakes(text):
    assert not EDITOR.is_valid(tomli.loads(text))
