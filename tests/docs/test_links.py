"""Every link leads somewhere, every page is led to, and every code has its docs."""

import ast
import re
from urllib.parse import unquote, urlsplit

from tests.docs.pages import PAGES, anchors, spans
from tests.rules.generate import builtin_rules
from tests.support import ROOT

CALLS_THAT_TAKE_A_CODE = {"of", "report", "refusal", "fault_at", "Diagnostic", "Obstacle"}


def links():
    for page in PAGES:
        for span in spans(page):
            url = urlsplit(span.attrGet("href") or span.attrGet("src") or "")
            if (url.path or url.fragment) and not url.scheme:
                target = (ROOT / page).parent / unquote(url.path) if url.path else ROOT / page
                yield page, target.resolve(), unquote(url.fragment)


def test_relative_links_and_anchors_resolve():
    assert not [
        (page, target, anchor)
        for page, target, anchor in links()
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def test_every_page_is_linked():
    linked = {target for _page, target, _anchor in links()}
    assert [page for page in PAGES if (ROOT / page).resolve() not in linked] == []


def test_each_code_in_the_source_is_a_rule_or_listed():
    emitted = {
        argument.value
        for path in ROOT.glob("fluidgraph_*/**/*.py")
        for call in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] in CALLS_THAT_TAKE_A_CODE
        for argument in [*call.args[:2], *(keyword.value for keyword in call.keywords if keyword.arg == "code")]
        if isinstance(argument, ast.Constant) and re.fullmatch(r"[a-z]+(_[a-z]+)+", str(argument.value))
    }
    listed = {span.content for name in ("other-codes", "tools") for span in spans(f"docs/reference/{name}.md")}
    assert {"syntax_error", "internal_error", "too_many_cases"} <= emitted
    assert emitted - listed - {rule.code for rule in builtin_rules()} == set(), "see docs/reference/other-codes.md"
