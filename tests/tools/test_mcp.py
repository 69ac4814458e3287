"""The server, driven by the SDK's own client."""

import json
import sys
import threading
from functools import partial

import anyio
import pytest
from attrs import frozen
from babel import messages
from babel.messages.mofile import write_mo
from mcp import Client, MCPError, StdioServerParameters

from fluidgraph_core import Catalog, Engine, hookimpl, speaking
from fluidgraph_core.tools import Reply, tool
from fluidgraph_plugins.tools.runtime.mcp_server import server_for
from fluidgraph_plugins.tools.runtime.progress import report_progress
from fluidgraph_plugins.tools.runtime.workspace import Workspace
from tests.support import EXAMPLES
from tests.tools.support import EXAMPLE, by_load, chain, checked, codes, data

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


def over_stdio(folder, **options):
    start = "from fluidgraph_plugins.cli.main import main; main()"
    arguments = ["-c", start, "mcp", "--allow", str(EXAMPLES)]
    return Client(StdioServerParameters(command=sys.executable, args=arguments, cwd=folder), **options)


async def call(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    reply = checked(result.structured_content)
    assert (json.loads(result.content[0].text), result.is_error) == (reply, not reply["ok"])
    return reply


USERS_ANSWERS = {
    "[[nodes]][1]": '[[nodes]]\nmin_pressure = "300 kPa"',
    "[[nodes]][0].pressure": 'pressure = "400 kPa"',
    "[[nodes]][2].min_flow": 'min_flow = "1 L/s"',
    "[[nodes]][2].min_pressure": 'min_pressure = "300 kPa"',
    "[[pipes]][1].resistance": "resistance = 7.0e9",
    "[[pipes]][2].id": 'id = "PipeB"',
    "[[scenarios]][1].failed": 'failed = ["V2"]',
}


def repaired(text, diagnostics):
    """Take each suggested spelling, and ask the user for the rest."""
    lines = text.splitlines()
    for fault in diagnostics:
        at = fault["line"] - 1
        if edit := fault["edit"]:
            lines[at] = lines[at].replace(edit["old"], edit["new"])
        else:
            lines[at] = USERS_ANSWERS[fault["location"]]
    return "\n".join(lines)


async def test_the_four_patterns(tmp_path):
    async with over_stdio(tmp_path) as client:
        tools = (await client.list_tools()).tools
        assert len(tools) >= 8
        assert all(each.annotations.read_only_hint for each in tools)

        data(await call(client, "parse_network", path="example.toml"))
        loads = by_load(data(await call(client, "analyze_scenario", scenario_id="v1_failure")))
        assert (loads["L1"]["pressure"], loads["L2"]["pressure"]) == (None, pytest.approx(371650))

        assert data(await call(client, "explain_load", load_id="L1"))["isolation_point"] == "V1"

        loads = by_load(data(await call(client, "compare_scenarios", before="normal", after="v1_failure")))
        assert (loads["L1"]["pressure"]["delta"], loads["L2"]["pressure"]["delta"]) == (None, pytest.approx(16000))

        text = data(await call(client, "read_file", path="broken.toml"))["content"]
        refused = await call(client, "parse_network", toml=text)
        assert codes(await call(client, "analyze_scenario")) == ["no_network"]
        data(await call(client, "parse_network", toml=repaired(text, refused["errors"] + refused["warnings"])))
        assert by_load(data(await call(client, "analyze_scenario")))["L1"]["pressure"] == pytest.approx(350400)


async def test_the_old_handshake_and_bad_calls(tmp_path):
    async with over_stdio(tmp_path, mode="legacy") as client:
        with pytest.raises(MCPError, match="explain_load"):
            await call(client, "explain")
        assert codes(await call(client, "explain_load", load_id=1)) == ["invalid_arguments"]
        assert codes(await call(client, "read_file", path="../pyproject.toml")) == ["path_not_allowed"]
        steps = []

        async def note(done, total, message):
            steps.append((done, total))

        await client.call_tool("sweep_failures", {"toml": EXAMPLE}, progress_callback=note)
        assert steps[-1] == (6, 6)


async def test_calls_sent_together_take_effect_in_order():
    replies = {}

    async def send(key, name, **arguments):
        replies[key] = data(await call(client, name, **arguments))

    async with Client(server_for(Workspace(Engine()))) as client, anyio.create_task_group() as group:
        for turn in range(10):
            text = f'[network]\nname = "n{turn}"\n{chain(3 + 30 * (turn % 2), scenarios=2)}'
            group.start_soon(partial(send, (turn, 0), "parse_network", toml=text))
            group.start_soon(partial(send, (turn, 1), "analyze_scenario", scenario_id=f"cut{turn % 2}"))
            group.start_soon(partial(send, (turn, 2), "explain_load", load_id="L0"))
    named = [(replies[turn, 2]["network"], replies[turn, 2]["scenario_id"]) for turn in range(10)]
    assert named == [(f"n{turn}", f"cut{turn % 2}") for turn in range(10)]


async def test_long_work_leaves_the_server_responsive_and_can_be_cancelled():
    started, stopped = anyio.Event(), threading.Event()

    @frozen
    class Nothing:
        pass

    @tool(Nothing)
    def endless(workspace, given):
        """Work until cancelled."""
        try:
            for done in range(3000):
                report_progress(done, 3000)
                stopped.wait(0.01)
        finally:
            stopped.set()
        return Reply({})

    class Plugin:
        @hookimpl
        def fluidgraph_tools(self):
            return [endless]

    async def note(done, total, message):
        started.set()

    async with Client(server_for(Workspace(Engine([Plugin()])))) as client:
        async with anyio.create_task_group() as group:
            group.start_soon(lambda: client.call_tool("endless", {}, progress_callback=note))
            await started.wait()
            data(await call(client, "analyze_scenario", toml=EXAMPLE))
            assert not stopped.is_set()
            group.cancel_scope.cancel()
        assert await anyio.to_thread.run_sync(stopped.wait, 10)


async def test_replies_are_in_the_servers_language(tmp_path):
    german = messages.Catalog("de")
    german.add("No network is loaded.", "Kein Netz ist geladen.")
    with (tmp_path / "de.mo").open("wb") as file:
        write_mo(file, german)

    class Plugin:
        @hookimpl
        def fluidgraph_catalogs(self):
            return [Catalog("german", "de", tmp_path / "de.mo")]

    engine = Engine([Plugin()])
    with speaking("de", engine):
        async with Client(server_for(Workspace(engine))) as client:
            assert (await call(client, "analyze_scenario"))["errors"][0]["message"] == "Kein Netz ist geladen."


def test_without_the_extra_the_command_says_what_to_install(installed):
    done = installed.run("fluidgraph", "mcp")
    assert (done.returncode, done.stdout) == (1, "")
    assert "[mcp]" in done.stderr
