"""The page of public names holds nothing that is not there, and all that the manual leads people to use."""

import ast
import re
from importlib import import_module

import fluidgraph_core
from tests.docs.pages import PAGES, tokens
from tests.support import EXAMPLES, ROOT

PAGE = (ROOT / "docs/reference/public-names.md").read_text("utf-8")
LISTED = {
    (module, name)
    for module, names in re.findall(r"^\| `([\w.]+)` \|(.*?)\|", PAGE, re.MULTILINE)
    for name in re.findall(r"`(\w+)`", names)
}


def test_every_listed_name_exists():
    assert [(module, name) for module, name in LISTED if not hasattr(import_module(module), name)] == []


def test_the_cores_facade_is_listed_whole():
    assert {name for module, name in LISTED if module == "fluidgraph_core"} == set(fluidgraph_core.__all__)


def test_the_manual_and_the_examples_import_only_what_is_listed():
    sources = [token.content for page in PAGES for token in tokens(page) if token.info == "python"]
    sources += [path.read_text("utf-8") for path in EXAMPLES.rglob("*.py")]
    imports = [node for source in sources for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom)]
    used = {(node.module, name.name) for node in imports if "fluidgraph" in node.module for name in node.names}
    assert used - LISTED == set()


def test_every_hook_is_listed():
    listed = re.findall(r"`(fluidgraph_\w+)`", PAGE.partition("## Hooks")[2])
    assert set(listed) == set(vars(fluidgraph_core.Engine().registry.manager.hook))
