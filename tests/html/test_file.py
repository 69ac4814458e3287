"""The page as a file."""

import re
import subprocess
import sys
from importlib.resources import files

from fluidgraph_core import analyze, load
from fluidgraph_plugins.reliability import sweep
from fluidgraph_plugins.renderers.html.words import words
from fluidgraph_plugins.simulation import simulate
from tests.support import EXAMPLES, NETWORKS, needs_shared


def test_the_installed_command_writes_the_same_bytes_as_the_library(installed, tmp_path):
    run = installed.run("fluidgraph", "analyze", EXAMPLES / "example.toml", "-o", tmp_path / "report.html")
    assert run.returncode == 0, run.stderr
    assert (tmp_path / "report.html").read_text("utf-8") == analyze(load(EXAMPLES / "example.toml")).render("html")


def test_finding_the_renderer_loads_nothing_heavy():
    code = "import sys, fluidgraph_plugins.renderers.html; print({'jinja2', 'pygraphviz'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_words_are_exactly_those_that_the_page_uses():
    assets = (files("fluidgraph_plugins.renderers.html") / "assets").iterdir()
    used = {word for asset in assets for word in re.findall(r"(?<!/)\bwords\.(\w+)", asset.read_text("utf-8"))}
    assert used == set(words())


@needs_shared
def test_the_sweep_page_of_a_city_can_be_mailed():
    result = sweep(load(NETWORKS / "bwsn2.inp", at=0), list_loads=True)
    assert len(result.render("html").encode()) < 4e6


@needs_shared
def test_the_page_of_a_citys_day_can_be_mailed():
    assert len(simulate(load(NETWORKS / "net6.inp"), until="24:00").render("html").encode()) < 10e6
