"""Small models, and the commands as a user runs them."""

import json

from click.testing import CliRunner

from fluidgraph_core import load_text
from fluidgraph_plugins.audit import audit
from fluidgraph_plugins.cli.main import main

FAST = """\
[JUNCTIONS]
A 10 0
B 10 0
C 10 40
D 10 40
[RESERVOIRS]
R 80
[PIPES]
feed R A 10 400 130
east A C 10 120 130
link A B 10 400 130
west B D 10 110 130
[TAGS]
LINK west trunk
[OPTIONS]
UNITS LPS
"""
"""`east` carries 3.54 m/s and `west` 4.21 m/s, and they do not touch."""


def run(*arguments, engine=None):
    return CliRunner().invoke(main, [*map(str, arguments)], obj=engine)


def report(*arguments, command="audit", engine=None):
    return json.loads(run(command, *arguments, "--format", "json", engine=engine).stdout)


def named(data):
    return [(found["code"], *found["context"].get("elements", ())) for found in (*data["errors"], *data["warnings"])]


def findings(text, format="inp", **settings):
    return audit(load_text(text, format), config=settings).findings


def brief(found):
    return [(each.code, *each.context["elements"]) for each in found]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def edited(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text
