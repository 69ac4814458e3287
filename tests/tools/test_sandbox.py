import json
import ntpath
import os
import shutil

import pytest

from fluidgraph_plugins.tools.runtime import sandbox
from tests.support import EXAMPLES
from tests.tools.support import EXAMPLE, Model, codes, data

SECRET = "hunter2"


@pytest.fixture
def allowed(tmp_path):
    """An allowed folder `data`, with files in and around it that must stay unread."""
    folder = tmp_path / "data"
    for name in ("outside", "data-evil/net", "data/.hidden/net", "data/.secret"):
        for suffix in (".toml", ".inp", ".json"):
            path = tmp_path / (name + suffix)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(SECRET)
    for suffix in (".toml", ".inp", ".json"):
        (folder / f"link{suffix}").symlink_to(tmp_path / f"outside{suffix}")
        (folder / f"env{suffix}").symlink_to(folder / ".env")
        (folder / f"folder{suffix}").mkdir()
    (folder / "up").symlink_to(tmp_path)
    (folder / "loop").symlink_to(folder / "loop")
    (folder / ".env").write_text(SECRET)
    (folder / "notes.txt").write_text(SECRET)
    (folder / "good.toml").write_text(EXAMPLE)
    return folder


def assert_refused(reply, *folders):
    assert codes(reply) == ["path_not_allowed"]
    assert SECRET not in json.dumps(reply)
    assert all(str(folder) in reply["errors"][0]["suggestion"] for folder in folders)


def replies_for(model, path):
    """From every tool that takes a path, those of other plugins included."""
    any_of_type = {"array": ["base"], "string": "base", "number": 1, "integer": 1}
    for tool in model.toolbox.schemas("anthropic"):
        if "path" in (arguments := tool["input_schema"]["properties"]):
            needed = {key: any_of_type[arguments[key]["type"]] for key in tool["input_schema"]["required"]}
            yield getattr(model, tool["name"])(**needed | {"path": str(path)})


def test_nothing_is_read_without_an_allowed_folder(allowed, monkeypatch):
    monkeypatch.chdir(allowed)
    for reply in replies_for(Model(), "good.toml"):
        assert_refused(reply)
        assert reply["errors"][0]["context"] == {"allowed_folders": []}


@pytest.mark.parametrize("suffix", [".toml", ".inp", ".json"])
@pytest.mark.parametrize(
    "name",
    ["../outside", "../data-evil/net", "link", "up/outside", "loop/../link", "env", "folder", ".hidden/net", ".secret"],
)
def test_a_refusal_is_the_same_as_for_a_file_that_does_not_exist(allowed, name, suffix):
    model = Model(allowed)
    absent = list(replies_for(model, allowed.parent / f"absent{suffix}"))
    for path in (allowed / (name + suffix), name + suffix):
        assert list(replies_for(model, path)) == absent
    for reply in absent:
        assert_refused(reply, allowed)


@pytest.mark.parametrize(
    "name", [".env", "notes.txt", "", "good.toml\0", "\ud800.toml", "x" * 50_000 + ".toml"], ids=len
)
def test_only_network_and_result_files(allowed, name):
    for reply in replies_for(Model(allowed), name):
        assert_refused(reply, allowed)


def test_saved_results_to_compare(allowed):
    assert_refused(Model(allowed).compare_scenarios(before="../outside.json", after="link.json"), allowed)


def test_json_that_is_no_result_is_never_shown(allowed):
    (allowed / "keys.json").write_text(json.dumps({"token": SECRET}))
    model = Model(allowed)
    assert_refused(model.read_file(path="keys.json"), allowed)
    assert not any(reply["ok"] or SECRET in json.dumps(reply) for reply in replies_for(model, "keys.json"))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_pipe_is_not_waited_for(allowed):
    os.mkfifo(allowed / "pipe.toml")
    assert_refused(Model(allowed).read_file(path="pipe.toml"))


def test_a_file_over_the_limit(allowed):
    with (allowed / "huge.inp").open("wb") as file:
        file.truncate(sandbox.MOST_MEGABYTES * 10**6 + 1)
    assert_refused(Model(allowed).parse_network(path="huge.inp"))


@pytest.mark.parametrize("target", ["../outside.inp", "link.inp", "../data-evil/net.inp", "{outside}", "../absent.inp"])
def test_an_import_that_leaves_the_folder(allowed, target):
    text = f"[network]\nimport = '{target.format(outside=allowed.parent / 'outside.inp')}'\n"
    wrapper = allowed / "wrapper.toml"
    wrapper.write_text(text)
    assert_refused(Model(allowed).parse_network(path=str(wrapper)), allowed)
    assert_refused(Model(allowed).parse_network(toml=text), allowed)
    assert_refused(Model(typed=[wrapper]).parse_network(path=str(wrapper)))


def test_what_is_inside_is_read(allowed):
    model = Model(allowed / "up" / "data")
    for path in ("good.toml", allowed / "good.toml", allowed / "folder.toml" / ".." / "good.toml"):
        assert data(model.read_file(path=str(path)))["content"] == EXAMPLE


def test_a_typed_network_allows_itself_and_its_import_but_nothing_else(allowed):
    wrapper = allowed / "wrapper.toml"
    wrapper.write_text('[network]\nimport = "town.inp"\n')
    shutil.copy(EXAMPLES / "town.inp", allowed)
    model = Model(typed=[wrapper])
    assert "Hospital" in data(model.parse_network(path=str(wrapper)))["loads"]
    assert_refused(model.read_file(path=str(wrapper)))
    assert_refused(model.parse_network(path=str(allowed / "good.toml")))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("secrets.toml", f'[network]\npassword = "{SECRET}"'),
        ("cluster.toml", f'[[nodes]]\nid = "a"\ntoken = "{SECRET}"'),
        ("pyproject.toml", f"[project]\n{SECRET} = "),
        ("job.inp", f"*HEADING\n{SECRET}"),
    ],
)
def test_a_network_suffix_is_not_enough(allowed, name, text):
    (allowed / name).write_text(text)
    for reply in replies_for(Model(allowed), allowed / name):
        assert_refused(reply, allowed)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", [EXAMPLE.replace("]]", "]").replace('"', ""), "[[node]]\ntype = junction", "[network]\nimport = 'a.INP"]
)
def test_a_broken_network_stays_readable(allowed, text, encoding):
    (allowed / "bad.toml").write_bytes(text.encode(encoding))
    assert data(Model(allowed).read_file(path="bad.toml", encoding=encoding))["content"] == text


@pytest.mark.parametrize(
    "name", [r"\\host\share\a.inp", "//host/share/a.inp", r"\\?\UNC\host\share\a.inp", r"\??\UNC\host\s", r"\\.\pipe\a"]
)
def test_a_windows_share_is_refused_before_it_is_resolved(allowed, monkeypatch, name):
    model, resolved = Model(allowed), []
    monkeypatch.setattr(sandbox, "_real", resolved.append)
    assert_refused(model.parse_network(path=name))
    assert_refused(model.parse_network(toml=f"[network]\nimport = '{name}.inp'"))
    assert not any(ntpath.normcase(path).startswith(("\\\\", "\\??")) for path in resolved)


def test_a_share_that_holds_an_allowed_folder_is_not_foreign():
    allowed = [r"\\Files\Water\models", r"C:\data"]
    names = [r"\\files\water\models\a.inp", r"C:\data\a.inp", r"\\files\other\a.inp", r"\\elsewhere\water\a.inp"]
    assert [sandbox.is_foreign_share(name, allowed) for name in names] == [False, False, True, True]
