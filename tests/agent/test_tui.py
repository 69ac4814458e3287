import asyncio
from functools import wraps
from pathlib import Path

import pytest
from textual.events import Paste

from fluidgraph_core import default_engine
from fluidgraph_plugins.agent import Setting
from fluidgraph_plugins.agent.choosing import domain_named
from fluidgraph_plugins.agent.tui.app import AgentApp
from fluidgraph_plugins.agent.tui.widgets import ApprovalDialog
from fluidgraph_plugins.reporting.terminal import width
from tests.agent.support import EXAMPLE, HANG

NOTE = "10kV 配电室［P1］[bold]母排\r环境温度：25℃\r表面温度：53℃"


def piloted(test):
    @wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(asyncio.wait_for(test(*arguments, **fixtures), 60))

    return run


def opened():
    engine = default_engine()
    return AgentApp(domain_named(engine, "heat"), Setting(engine, Path())).run_test(size=(80, 24))


async def send(pilot, text, state="ready"):
    pilot.app.post_message(Paste(text))
    await pilot.pause()
    await pilot.press("enter")
    await reach(pilot, state)


async def reach(pilot, state):
    while pilot.app.state != state:
        await pilot.pause(0.02)
    await pilot.pause()


def trace(pilot):
    return "\n".join(line.text.rstrip() for line in pilot.app.trace.lines)


def title(pilot):
    return str(pilot.app.query_one("#title").content)


@pytest.mark.parametrize(("key", "count"), [("y", 1), ("n", 0), ("escape", 0), ("ctrl+c", 0)])
@piloted
async def test_case_2_waits_in_a_dialog_with_the_diff(key, count):
    async with opened() as pilot:
        await send(pilot, ":case 2", "waiting for y/n")
        await pilot.press("enter", "pagedown")
        assert isinstance(pilot.app.screen, ApprovalDialog)
        assert any(line.text.startswith("+++ orders") for line in pilot.app.screen.query_one("Pane").lines)
        await pilot.press(key)
        if key != "ctrl+c":
            await reach(pilot, "ready")
    assert len(list(Path().glob("orders/*"))) == count


@piloted
async def test_a_pasted_note_arrives_whole_and_the_trace_scrolls():
    async with opened() as pilot:
        await send(pilot, NOTE)
        pane = pilot.app.trace
        assert all(f"  {line}" in trace(pilot).split("\n") for line in NOTE.split("\r"))
        assert "SGIET-100" in trace(pilot)
        assert max(map(width, trace(pilot).split("\n"))) <= 78
        end = pane.scroll_y
        assert end == pane.max_scroll_y > 0
        await pilot.press("up", "up", "down")
        assert pane.scroll_y == end - 1
        await pilot.press("pageup")
        assert pane.scroll_y < end - 10
        await pilot.press("pagedown", "pagedown")
        assert pane.scroll_y == end
        await pilot.resize_terminal(50, 24)
        await pilot.pause()
        assert max(map(width, trace(pilot).split("\n"))) <= 48


@piloted
async def test_the_commands():
    async with opened() as pilot:
        assert title(pilot) == "heat │ ready │ approve: interactive │ offline planner (no language model)"
        await send(pilot, ":approve auto")
        await send(pilot, ":case 2")
        assert "approve: auto" in title(pilot)
        assert len(list(Path().glob("orders/*"))) == 1
        await send(pilot, ":clear")
        assert trace(pilot) == ""
        for text, shown in {
            ":real": "No model is configured",
            ":approve always": "interactive, auto, reject",
            ":case 9": "no case '9'",
            ":nonsense": "'nonsense' is not understood",
            ":help": ":quit",
            ":domain fluid": "* fluid",
            f":network {EXAMPLE}": "example.toml",
            "How is L2 in v1_failure?": "371.65",
        }.items():
            await send(pilot, text)
            assert shown in trace(pilot)
        await send(pilot, ":quit")
        assert pilot.app.return_code == 0


@piloted
async def test_it_stays_responsive_while_a_model_is_slow(server):
    server.script = [HANG]
    async with opened() as pilot:
        await send(pilot, ":real")
        assert title(pilot).endswith("scripted")
        await send(pilot, ":mock")
        assert "offline" in title(pilot)
        await send(pilot, ":real")
        await send(pilot, "hello", "working")
        await pilot.press("h", "i", "enter")
        assert (pilot.app.entry.text, pilot.app.state) == ("hi", "working")
        await pilot.press("left", "ctrl+u")
        assert pilot.app.entry.text == ""
        await pilot.press("ctrl+c")
        assert pilot.app.return_code == 0
