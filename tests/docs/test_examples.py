"""Every command and code block of the manual runs as written, page by page, in a scratch copy of examples/."""

import doctest
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tomli
import yaml
from click.testing import CliRunner

from fluidgraph_core import default_engine, load_data, load_text
from fluidgraph_core.testing import over_starter
from fluidgraph_plugins.audit.settings_file import read_settings
from fluidgraph_plugins.cli.main import main
from tests.docs.pages import PAGES, tokens
from tests.support import EXAMPLES, ROOT

WRITTEN_PAGES = [page for page in PAGES if not page.startswith("docs/reference/rules/")]
"""The examples on the page of a rule are run by tests/rules/test_catalogue.py."""

NOT_RUN = {
    r"fluidgraph serve ": "runs until it is stopped; tests/app uses it",
    r"python3 -m venv |\S*pip install |\. \.venv/": "installs; tests/test_install.py runs an installed copy",
    r"\.venv/bin/pytest ": "is this suite",
    r"fluidgraph (analyze|audit) examples/plugin/": "needs the plugin installed, as tests/rules/test_plugins.py has it",
    r"dask |fluidgraph .* --scheduler ": "needs a cluster on a fixed port; tests/reliability starts one of its own",
    r"python -m benchmarks": "takes minutes; tests/benchmarks runs the harness",
    r"uv build|python -m release": "takes a minute; tests/test_platform_wheel.py packs and runs such a wheel",
    r"python -m tests\.reports\.catalog": "rewrites the source; tests/reports checks what it writes",
}
EXIT_STATUS = {"fluidgraph check examples/broken.toml": 1}
PROGRAMS = {"fluidgraph": [], ".venv/bin/fluidgraph": [], "python skill_runner.py": ["tool"]}


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "FLUIDGRAPH_"))]:
        monkeypatch.delenv(name)


def examples(page):
    """Each language and source, with the paragraph before it. A whole command in a table cell is an example too."""
    lead = ""
    for before, token in zip([None, *tokens(page)], tokens(page), strict=False):
        if token.type in ("fence", "code_block"):
            yield token.info or "sh", token.content, lead
        elif token.type == "inline":
            lead = token.content
            if before.type == "td_open" and re.fullmatch(r"`fluidgraph [^`]*examples/[^`]*`", lead):
                yield "sh", lead.strip("`"), ""


def commands(source):
    """Each command, with the output that is shown after it if the block has prompts."""
    if source.startswith("$ "):
        return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", source, re.MULTILINE)
    return [(part, "") for line in source.splitlines() if line for part in line.split(" && ")]


def run_command(line, shown):
    if any(re.match(pattern, line) for pattern in NOT_RUN):
        return
    if line.startswith("mkdir -p "):
        Path(line.split()[-1]).mkdir(parents=True, exist_ok=True)
        return
    program = next((name for name in PROGRAMS if line.startswith(f"{name} ")), None)
    assert program, f"teach this test to run it, or list it in NOT_RUN: {line}"
    command, _, target = line.removeprefix(program).partition(" > ")
    done = CliRunner().invoke(main, PROGRAMS[program] + shlex.split(command, comments=True))
    assert done.exit_code == EXIT_STATUS.get(line, 0), f"{line}\n{done.output}"
    assert not shown or doctest.OutputChecker().check_output(shown, done.stdout, doctest.ELLIPSIS), done.stdout
    if target:
        Path(target).write_bytes(done.stdout_bytes)


def run_python(source):
    if "__main__" in source:  # its worker processes import it
        Path("example.py").write_text(source, "utf-8")
        subprocess.run([sys.executable, "example.py"], check=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
    else:
        exec(source, {"__name__": __name__})


def run_toml(source, lead):
    """Add it to the file that its paragraph names. Any other is a wrapper, part of a network, or of a package."""
    if name := re.search(r"this (?:as|to) `(\w+\.toml)`:$", lead):
        with Path(name[1]).open("a", encoding="utf-8") as file:
            file.write(source)
    elif "fluidgraph.toml" in lead:
        assert read_settings(default_engine().registry, tomli.loads(source), None).diagnostics == ()
    elif "import" in (tables := tomli.loads(source)).get("network", ()):
        assert load_text(source).warnings == ()
    elif "project" not in tables:
        tables = tomli.loads(over_starter(source))
        assert load_data(tables | {"pipes": [{"length": 100} | pipe for pipe in tables["pipes"]]}).warnings == ()


def run_example(language, source, lead):
    if language in ("sh", "console"):
        for line, shown in commands(source):
            run_command(line, shown)
    elif language == "python":
        run_python(source)
    elif language == "toml":
        run_toml(source, lead)
    elif language == "yaml":
        assert yaml.safe_load(source)
    elif language == "json":
        assert json.loads(source)
    else:
        assert language == "text", f"nothing runs a block of {language}"


@pytest.mark.parametrize("page", WRITTEN_PAGES)
def test_the_examples_run_as_written(page, scratch):
    for language, source, lead in examples(page):
        run_example(language, source, lead)


def test_no_exception_outlives_its_example():
    lines = [line for page in WRITTEN_PAGES for _, source, _ in examples(page) for line, _ in commands(source)]
    assert [pattern for pattern in (*NOT_RUN, *EXIT_STATUS) if not any(re.match(pattern, x) for x in lines)] == []
