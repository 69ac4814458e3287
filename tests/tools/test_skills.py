import re
import shlex
import shutil
import sysconfig
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from fluidgraph_core import default_engine
from fluidgraph_plugins import skills
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.skills import files_of, shipped_skills
from fluidgraph_plugins.tools.runtime.studies import tool_for
from tests.installed import UV, run
from tests.support import EXAMPLES, ROOT
from tests.tools.support import Model

FLUIDGRAPH, UV_RUNNER = shipped_skills()
EMPTY_BLOCK = "# /// script\n# dependencies = []\n# ///\n"
WORKED = re.findall(
    r"^## (.*?)\n.*?```python\n(.*?)```\s*```text\n(.*?)```",
    (UV_RUNNER / "references/examples.md").read_text(encoding="utf-8"),
    re.MULTILINE | re.DOTALL,
)


def install(*arguments):
    return CliRunner().invoke(main, ["skills", "install", *map(str, arguments)])


def test_the_wheel_installs_valid_skills(installed, tmp_path):
    assert installed.run("fluidgraph", "skills", "install", tmp_path).returncode == 0
    for skill in (FLUIDGRAPH, UV_RUNNER):
        assert files_of(tmp_path / skill.name) == files_of(skill)
        run(Path(sysconfig.get_path("scripts"), "agentskills"), "validate", skill.name, cwd=tmp_path, check=True)


def test_an_edited_copy_is_replaced_only_when_forced(tmp_path):
    assert install(tmp_path).exit_code == install(tmp_path).exit_code == 0
    page, own = tmp_path / "fluidgraph/SKILL.md", tmp_path / "fluidgraph/notes.md"
    page.write_text("mine")
    own.write_text("mine")
    shutil.rmtree(tmp_path / "uv-runner")
    refused = install(tmp_path)
    assert (refused.exit_code, page.read_text()) == (1, "mine")
    assert "--force" in refused.stderr
    assert files_of(tmp_path / "uv-runner") == files_of(UV_RUNNER)
    assert install(tmp_path, "--force").exit_code == 0
    assert (page.read_bytes(), own.read_text()) == ((FLUIDGRAPH / "SKILL.md").read_bytes(), "mine")


def test_an_older_copy_is_updated_unasked(tmp_path):
    older = shutil.copytree(FLUIDGRAPH, tmp_path / "older")
    (older / "SKILL.md").write_text("an older version")
    skills.install(older, tmp_path / "fluidgraph")
    assert install(tmp_path).exit_code == 0
    assert files_of(tmp_path / "fluidgraph") == files_of(FLUIDGRAPH)


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    refused = install(tmp_path / "file" / "skills")
    assert refused.exit_code == 1
    assert "unwritable_file" in refused.stderr


def test_the_commands_of_the_fluidgraph_skill(tmp_path, monkeypatch):
    shutil.copy(EXAMPLES / "example.toml", tmp_path / "plant.toml")
    monkeypatch.chdir(tmp_path)
    lines = re.findall(r"^fluidgraph (tool .*)", (FLUIDGRAPH / "SKILL.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert [CliRunner().invoke(main, shlex.split(line)).exit_code for line in lines] == [0] * 5


@pytest.fixture
def uv_run(tmp_path):
    """Follows the skill's steps inside someone's project, which must stay untouched."""
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "theirs"\nversion = "1"\n')
    made = run(UV, "run", UV_RUNNER / "scripts/get_temp_path.py", cwd=tmp_path, check=True)
    script = Path(made.stdout.strip())
    assert re.fullmatch(r"uv_script_\d{8}_\d{6}_\w+\.py", script.name)
    assert (script.parent, script.read_bytes()) == (Path(tempfile.gettempdir()), b"")

    def write_and_run(source, *options):
        script.write_text(source, encoding="utf-8")
        return run(UV, "run", *options, script, cwd=tmp_path)

    yield write_and_run
    script.unlink()
    assert [path.name for path in tmp_path.iterdir()] == ["pyproject.toml"]


def test_there_are_four_worked_examples():
    assert len(WORKED) == 4


@pytest.mark.parametrize(("source", "output"), [pytest.param(*example, id=title) for title, *example in WORKED])
def test_a_worked_example(uv_run, request, source, output):
    if "fluidgraph @" in source:
        source = source.replace("file:///path/to/fluidgraph", request.getfixturevalue("installed").wheel.as_uri())
    done = uv_run(source.replace("/path/to/fluidgraph", ROOT.as_posix()))
    assert done.stdout == output, done.stderr


def test_the_first_example(uv_run):
    source = re.search(r"```python\n(.*?)```", (UV_RUNNER / "SKILL.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    assert uv_run(re.sub(r"(?m)^   ", "", source)).stdout == "3.0 MB\n"


@pytest.mark.parametrize(
    ("source", "status", "sign"),
    [
        (EMPTY_BLOCK + "def", 1, "SyntaxError"),
        (EMPTY_BLOCK + "1 / 0", 1, "Traceback"),
        (EMPTY_BLOCK.replace("[]", '["humanize<1", "humanize>2"]'), 1, "No solution found"),
        (EMPTY_BLOCK.replace("[]", "["), 2, "TOML parse error"),
        (EMPTY_BLOCK.removesuffix("# ///\n"), 2, "without a closing tag"),
    ],
)
def test_failures_look_as_the_skill_says(uv_run, source, status, sign):
    done = uv_run(source, "--offline")
    assert done.returncode == status
    assert sign in done.stderr
    assert re.search(rf"\| {status} \|.*`{sign}`", (UV_RUNNER / "SKILL.md").read_text(encoding="utf-8"))


def test_the_skill_teaches_every_tool():
    text = (FLUIDGRAPH / "SKILL.md").read_text(encoding="utf-8")
    assert [name for name in Model().toolbox.tools if f"`{name}" not in text] == []


def test_the_skill_teaches_every_study():
    skill = (ROOT / "fluidgraph_plugins/skills/fluidgraph/SKILL.md").read_text("utf-8")
    names = [tool_for(study).name for study in default_engine().registry.collect("studies").values()]
    assert [name for name in names if f"`{name}" not in skill.partition("## Choosing a study")[2]] == []
