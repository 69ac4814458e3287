"""The loop, through the real SDK against a scripted server."""

import json

import pytest

from fluidgraph_plugins.agent.choosing import configured_model
from tests.agent.support import EXAMPLE, HANG, KEY, TRICKLE, call, calls, conversation, outcome, run, say

ASK = ("--network", EXAMPLE, "How is L2 in v1_failure?")
PARSE = call("parse_network", path=str(EXAMPLE))
EXPLAIN = call("explain_load", load_id="L2", scenario_id="v1_failure")


def test_parallel_and_repeated_calls_each_get_their_reply(server):
    nameless = {"function": EXPLAIN["function"]}
    server.script = [calls(PARSE, EXPLAIN, EXPLAIN, nameless), say("L2 has 371.65 kPa.")]
    result = outcome(*ASK)
    assert (result["status"], result["answer"], result["model"]) == ("answered", "L2 has 371.65 kPa.", "scripted")
    *_, asked, a, b, c, d = server.requests[-1]["messages"]
    ids = [each["id"] for each in asked["tool_calls"]]
    assert [reply["tool_call_id"] for reply in (a, b, c, d)] == ids
    assert len(set(ids)) == 4
    assert [reply["data"]["pressure"] for reply in server.replies()[1:]] == pytest.approx([371650] * 3)
    assert [len(step["calls"]) for step in result["steps"]] == [4, 0]


@pytest.mark.parametrize(
    ("wrong", "code"),
    [
        (call("explain_load", '{"load_id": "L'), "invalid_arguments"),
        (call("explain_load", "[1]"), "invalid_arguments"),
        (call("explain_load", '{"load_id": NaN}'), "invalid_arguments"),
        (call("parse_network", toml=7), "invalid_arguments"),
        (call("explain_load", load_id="L7"), "unknown_load"),
        (call("explain_load", '{"load_id": "\\ud800"}'), "unknown_load"),
        (call("delete_network"), "unknown_tool"),
        (call("read_file", path=str(EXAMPLE.with_name("broken.toml"))), "path_not_allowed"),
    ],
)
def test_a_bad_call_goes_back_to_the_model(server, wrong, code):
    server.script = [calls(PARSE), calls(wrong), calls(PARSE, EXPLAIN), say("L2 is served.")]
    assert outcome(*ASK)["answer"] == "L2 is served."
    assert server.codes() == [code]
    sent_back = server.requests[-1]["messages"][4]["tool_calls"][0]["function"]["arguments"]
    assert isinstance(json.loads(sent_back), dict)


FAULTS = [
    say(""),
    say(None),
    (429, "{}", {"Retry-After": "0"}),
    (500, "oops"),
    (200, "<html>Sign in</html>", {"Content-Type": "text/html"}),
    (200, '{"error": {"message": "busy"}}'),
    (200, '{"choices": []}'),
    (200, '{"choices": [{"message": {"content": "L2 has"}, "finish_reason": "length"}]}'),
    *(
        (200, json.dumps({"choices": [{"message": say("L2 is served as long as"), "finish_reason": reason}]}))
        for reason in ("content_filter", "error", "insufficient_system_resource")
    ),
    say('<tool_call>{"name": "explain_load", "arguments": {}}</tool_call>'),
    say("<think>L2 may be"),
]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried(server, fault):
    server.script = [fault, fault, calls(PARSE), say("Fine.")]
    assert outcome(*ASK)["answer"] == "Fine."


@pytest.mark.parametrize("fault", [*FAULTS, HANG, TRICKLE])
def test_a_lasting_fault_ends_after_three_tries_with_no_offline_answer(server, monkeypatch, fault):
    monkeypatch.setenv("OPENAI_TIMEOUT", "0.3" if fault in (HANG, TRICKLE) else "20")
    server.script = [fault]
    result = run(*ASK)
    assert (result.exit_code, len(server.requests)) == (1, 3)
    assert result.stdout.startswith("The model failed")
    assert ("within 0.3 s" in result.stdout) == (fault in (HANG, TRICKLE))
    assert "offline" not in result.output
    assert "kPa" not in result.stdout


def test_a_dead_endpoint_is_named(server):
    server.stop()
    result = run(*ASK)
    assert result.exit_code == 1
    assert f"{server.address} cannot be reached" in result.stdout


def test_a_rejected_key_is_not_retried_or_shown(server, tmp_path):
    server.script = [(401, json.dumps({"error": f"Incorrect key {KEY}"}))]
    result = run(*ASK, "--log", "trace.log", "--debug")
    assert (result.exit_code, server.keys) == (1, [f"Bearer {KEY}"])
    assert "HTTP 401" in result.stdout
    assert KEY not in result.output + (tmp_path / "trace.log").read_text("utf-8")


def test_an_endless_loop_stops_at_the_limit_with_what_the_tools_found(server):
    server.script = [calls(PARSE), calls(EXPLAIN)]
    result = run(*ASK, "--max-steps", 5)
    assert (result.exit_code, len(server.requests)) == (1, 5)
    assert "step limit" in result.stdout
    assert result.stdout.count("371.65 kPa") == 1


def test_an_invented_pressure_gets_one_chance(server):
    server.script = [calls(PARSE, EXPLAIN), say("L2 has 388 kPa."), say("L2 has 3.72 bar.")]
    assert outcome(*ASK)["answer"] == "L2 has 3.72 bar."
    assert "388 kPa" in server.requests[-1]["messages"][-1]["content"]


def test_a_pressure_invented_twice_gives_way_to_the_tools_explanation(server):
    server.script = [calls(PARSE, EXPLAIN), say("L2 has 388 kPa.")]
    result = outcome(*ASK)
    assert (result["status"], len(server.requests)) == ("answer_withheld", 3)
    assert "371.65 kPa" in result["answer"]
    assert "388" not in json.dumps(result)


def test_rules_are_indexed_and_loaded_on_demand(server):
    server.script = [calls(call("load_rules", name="repair-loop"), call("load_rules", name="x")), say("Read.")]
    outcome(*ASK)
    prompt, rules = server.requests[0]["messages"][0]["content"], server.replies()[0]["data"]["rules"]
    assert "Null is not zero" in prompt
    assert "- repair-loop: " in prompt
    assert "Mend the text" in rules
    assert "Mend the text" not in prompt
    assert server.codes() == ["unknown_rules"]


def test_reasoning_is_shown_and_sent_back_and_options_are_passed(server, monkeypatch):
    monkeypatch.setenv("OPENAI_OPTIONS", '{"reasoning_effort": "none"}')
    server.script = [calls(PARSE, reasoning_content="First parse."), say("<think>It is 999 kPa?</think>Done.")]
    result = outcome(*ASK)
    assert (result["steps"][0]["thought"], result["answer"]) == ("First parse.", "Done.")
    assert server.requests[-1]["messages"][2]["reasoning_content"] == "First parse."
    assert server.requests[-1]["reasoning_effort"] == "none"


SIGNED = {
    "Gemini": ({}, {"extra_content": {"google": {"thought_signature": "EjQK"}}}),
    "OpenRouter": ({"reasoning": "So.", "reasoning_details": [{"type": "reasoning.encrypted", "data": "gAAA"}]}, {}),
    "DeepSeek": ({"reasoning_content": "So."}, {}),
}


@pytest.mark.parametrize("provider", SIGNED)
def test_every_field_goes_back_with_its_message(server, tmp_path, provider):
    fields, of_a_call = SIGNED[provider]
    server.is_strict = True
    server.script = [
        calls(PARSE | of_a_call, **fields),
        say("It is 9 bar.", **fields),
        say("Read.", **fields, **of_a_call),
    ]
    talk = conversation(tmp_path, EXAMPLE, model=configured_model(tmp_path))
    assert [talk.ask(words).answer for words in ("Read it.", "Again.")] == ["Read.", "Read."]


def test_reasoning_before_a_lone_closing_tag_is_no_part_of_the_answer(server):
    server.script = [calls(PARSE), say("Is it 999 kPa?\n</think>\nDone.")]
    assert outcome(*ASK)["answer"] == "Done."


def test_a_fractional_wait_and_a_query_are_honoured(server, monkeypatch):
    async def sleep(seconds):
        waits.append(seconds)

    waits = []
    monkeypatch.setattr("anyio.sleep", sleep)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.address}?api-version=2024-10-21")
    server.script = [(429, "{}", {"Retry-After": "7.5"}), calls(PARSE), say("Fine.")]
    assert outcome(*ASK)["answer"] == "Fine."
    assert (waits, set(server.paths)) == ([pytest.approx(7.5, abs=1)], {"/v1/chat/completions?api-version=2024-10-21"})


@pytest.mark.parametrize("note", ["220kV 线夹 72℃，环温 25℃", "Lug 72 °C, ambient 25 °C"])
def test_a_note_with_no_network_reaches_the_heat_domain(note):
    assert outcome("--text", note)["findings"]["defect_level"] == "serious"
    assert "No network is named" in outcome("--text", "Why does L1 fail?")["answer"]


def test_a_model_cannot_steer_the_terminal(server):
    server.script = [calls(PARSE), say("Done\x1b[2J\u202e.")]
    assert run(*ASK, color=True).stdout == "Done\\x1b[2J\\u202e.\n"


def test_an_answer_given_without_any_tool_is_marked(server):
    server.script = [say("L2 is surely fine.")]
    assert "nothing here comes from the solver" in outcome(*ASK)["answer"]


def test_the_first_request_is_small_and_the_studies_come_with_their_rules(server):
    server.script = [calls(call("load_rules", name="studies")), say("Done.")]
    run("--network", EXAMPLE, "Which failure is worst?")
    first, second = ([tool["function"] for tool in request["tools"]] for request in server.requests)
    assert len(json.dumps(server.requests[0])) < 20_000
    assert ["sweep_failures" in [tool["name"] for tool in tools] for tools in (first, second)] == [False, True]
    assert not any(tool.get("strict") for tool in first + second)  # they have over 16 optional arguments


@pytest.mark.parametrize(("tokens", "is_cut"), [(2048, True), (3500, False), (0, False), (None, False)])
def test_a_prompt_that_the_server_cut_is_warned_of(server, tokens, is_cut):
    reply = {"choices": [{"message": say("Done.")}], "usage": {"prompt_tokens": tokens}}
    server.script = [(200, json.dumps(reply))]
    assert ("cut the prompt" in " ".join(run("--network", EXAMPLE, "Hello").stderr.split())) == is_cut
