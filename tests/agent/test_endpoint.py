import pytest

from fluidgraph_core import InputError
from fluidgraph_plugins.agent.endpoint import find_endpoint
from tests.agent.support import EXAMPLE, outcome, run, say
from tests.support import ROOT

LOCAL = "http://127.0.0.1:1/v1"
OWN = {"OPENAI_API_KEY": "own", "OPENAI_MODEL": "m"}


def found(folder, dotenv, environment):
    (folder / ".env").write_text(dotenv, "utf-8")
    return find_endpoint(folder, environment)


def test_the_example_file_as_shipped_means_offline(tmp_path):
    assert found(tmp_path, (ROOT / ".env.example").read_text("utf-8"), {}) is None


def test_a_file_as_notepad_saves_it_is_read(tmp_path):
    endpoint = found(
        tmp_path, f'\ufeffOPENAI_API_KEY="k"\r\nOPENAI_BASE_URL={LOCAL}\r\nexport OPENAI_MODEL = m\r\n', {}
    )
    assert (endpoint.address, endpoint.key, endpoint.model) == (LOCAL, "k", "m")
    assert "'k'" not in repr(endpoint)


@pytest.mark.parametrize("blank", [{}, {"OPENAI_BASE_URL": " "}])
def test_the_environments_key_is_withheld_from_the_files_address(tmp_path, blank):
    with pytest.raises(InputError, match="key_withheld"):
        found(tmp_path, f"OPENAI_BASE_URL={LOCAL}", OWN | blank)


@pytest.mark.parametrize("key", ["filed", "${OPENAI_API_KEY}"])
def test_the_files_address_gets_only_the_files_key(tmp_path, monkeypatch, key):
    monkeypatch.setenv("OPENAI_API_KEY", "own")
    assert found(tmp_path, f"OPENAI_BASE_URL={LOCAL}\nOPENAI_API_KEY={key}", OWN).key == key


def test_the_environments_address_comes_first(tmp_path):
    endpoint = found(tmp_path, "OPENAI_BASE_URL=http://127.0.0.1:2/v1", OWN | {"OPENAI_BASE_URL": LOCAL})
    assert (endpoint.address, endpoint.key) == (LOCAL, "own")


@pytest.mark.parametrize(
    "wrong",
    [
        {"OPENAI_MODEL": ""},
        {"OPENAI_BASE_URL": "localhost:8080"},
        {"OPENAI_BASE_URL": "http://127.0.0.1:port/v1"},
        {"OPENAI_API_KEY": "密钥"},
        {"OPENAI_TIMEOUT": "soon"},
        {"OPENAI_OPTIONS": "[]"},
    ],
)
def test_a_setting_that_cannot_be_used_is_named(tmp_path, wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        find_endpoint(tmp_path, OWN | {"OPENAI_BASE_URL": LOCAL} | wrong)


def test_a_server_named_in_the_file_never_sees_the_environments_key(server, tmp_path, monkeypatch):
    server.script = [say("Hello.")]
    monkeypatch.delenv("OPENAI_BASE_URL")
    (tmp_path / ".env").write_text(f"OPENAI_BASE_URL={server.address}\nOPENAI_API_KEY=filed")
    assert run("Hello").exit_code == 0
    assert server.keys == ["Bearer filed"]


def test_offline_leaves_a_configured_model_alone(server):
    assert "offline" in outcome("--offline", "--network", EXAMPLE, "Is L1 served?")["model"]
    assert not server.requests
