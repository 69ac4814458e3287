import ast
import gettext
import json
import re
from string import Formatter

import pytest
from babel.messages import Catalog as Messages
from babel.messages.mofile import write_mo
from rich.cells import cell_len

from fluidgraph_core import Catalog, Engine, hookimpl, speaking
from fluidgraph_core.language import _
from tests.reports import catalog
from tests.reports.support import EXAMPLE, example, run
from tests.support import EXAMPLES, ROOT

ADVICE = "see docs/how-to/translate.md"
HAN = re.compile("[一-鿿]")


@pytest.fixture(scope="module")
def messages():
    return [message for message in catalog.edited() if message.id]


def english(message):
    return message.id[0] if message.pluralizable else message.id


def fields(text):
    return {(name, spec) for _text, name, spec, _conversion in Formatter().parse(text) if name is not None}


def test_every_message_has_a_translation(messages):
    translated = {message.id for message in messages if catalog.translation_of(message) and not message.fuzzy}
    assert [m.id for m in catalog.extracted() if m.id and m.id not in translated] == [], ADVICE


def test_translations_keep_their_fields(messages):
    plural = {m.id[-1] if m.pluralizable else m.id: catalog.translation_of(m) for m in messages}
    assert [text for text, chinese in plural.items() if fields(text) != fields(chinese)] == []


def test_the_compiled_catalogue_is_fresh(messages):
    with catalog.COMPILED.open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    assert [m.id for m in messages if compiled.gettext(english(m)) != catalog.translation_of(m)] == [], ADVICE


def test_no_message_is_put_together_before_it_is_translated():
    built = [
        f"{path}:{node.lineno}"
        for path in ROOT.glob("fluidgraph_*/**/*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", None) in catalog.KEYWORDS
        and isinstance(node.args[0], ast.JoinedStr | ast.BinOp)
    ]
    assert built == []


@pytest.mark.parametrize(
    "command",
    [
        ["analyze", EXAMPLE, "--all"],
        ["explain", EXAMPLE, "L1", "-s", "v1_failure"],
        ["compare", EXAMPLE, "normal", "v1_failure"],
    ],
)
def test_reports_read_in_chinese_and_fit(command):
    text = run(*command, "--lang", "zh").stdout
    assert "无有效值（null）" in text
    assert "no value" not in text
    assert max(map(cell_len, text.splitlines())) <= 80
    assert not re.search("^ *[，。；：、）]", text, re.MULTILINE)


def test_the_option_overrides_the_variable_wherever_it_stands():
    chinese = {"FLUIDGRAPH_LANG": "zh_CN.UTF-8"}
    assert HAN.search(run("analyze", EXAMPLE, env=chinese).stdout)
    assert not HAN.search(run("--lang", "en", "analyze", EXAMPLE, env=chinese).stdout)
    assert not HAN.search(run("analyze", EXAMPLE, "--lang", "en", env=chinese).stdout)


def test_diagnostics_are_translated_but_not_their_codes():
    command = ["analyze", EXAMPLES / "broken.toml", "--format", "json", "--lang"]
    plain, chinese = (json.loads(run(*command, language).stdout)["errors"] for language in ("en", "zh"))
    assert [(e["code"], e["location"]) for e in chinese] == [(e["code"], e["location"]) for e in plain]
    assert all(HAN.search(error["message"]) and HAN.search(error["suggestion"]) for error in chinese)


def test_a_result_keeps_the_language_of_its_analysis():
    with speaking("zh"):
        result = example("v1_failure")
    assert (result.loads[0].status, result.loads[0].reason) == ("UNREACHABLE", "供水中断：V1 发生故障。")
    assert example("v1_failure").loads[0].reason == "Cut off from supply: V1 has failed."


def test_a_plugin_brings_its_own_catalogue(tmp_path):
    own = Messages("zh")
    own.add("Too fast.", "流速过高。")
    with (tmp_path / "own.mo").open("wb") as file:
        write_mo(file, own)

    class Plugin:
        @hookimpl
        def fluidgraph_catalogs(self):
            return [Catalog("own", "zh", tmp_path / "own.mo")]

    with speaking("zh", Engine([Plugin()])):
        assert (_("Too fast."), _("no value (null)")) == ("流速过高。", "无有效值（null）")
