import random

import pytest

from fluidgraph_core import InputError, load_text
from fluidgraph_plugins.clock import DAY, HOUR, duration_of, time_of


def network(times="START CLOCKTIME 6 AM", factors="1 1 3 1"):
    return load_text(
        f"[JUNCTIONS]\nJ 0 1 D\n[RESERVOIRS]\nR 30\n[PIPES]\nP R J 10 100 100\n[PATTERNS]\nD {factors}\n"
        f"[TIMES]\n{times}\n[OPTIONS]\nUNITS LPS\n",
        "inp",
    )


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        *[("22:00", 22), (" 25:30:00 ", 25.5), ("２２：００", 22), ("36 h", 36), (5400, 1.5), ("Peak", 2)],
        *[("10pm", 16), ("10:30 P.M.", 16.5), ("6am", 0), ("5am", 23), ("12am", 18), ("12 pm", 6)],
    ],
)
def test_times(text, hours):
    assert time_of(network(), text) == hours * HOUR


def test_a_time_on_the_clock_is_the_next_one():
    assert time_of(network(), "7am", "until", after=16 * HOUR) == 25 * HOUR


@pytest.mark.parametrize("text", ["8h", "8 h", "8 Hours", "480min", "8:00", "7h 60min", 28800, "28800 s"])
def test_durations(text):
    assert duration_of(text) == 8 * HOUR


@pytest.mark.parametrize("text", ["8", "", "14pm", "7:60", "-1h", "1,5h", "8 m", "1e9 d", "9999d", -1, float("nan")])
def test_what_is_no_time_is_refused_at_its_option(text):
    for read, place in ((lambda: time_of(network(), text), "--from"), (lambda: duration_of(text), "--for")):
        with pytest.raises(InputError) as refusal:
            read()
        assert (refusal.value.diagnostics[0].code, refusal.value.diagnostics[0].location) == ("invalid_time", place)


def test_garbage_is_a_time_or_refused():
    draw, clock, outcomes = random.Random(0), network(), set()
    pieces = ["1", "30", "٣", ":", ".", " ", "h", "secs", "d", "pm", "a", "e", "-"]
    for _ in range(3000):
        try:
            outcomes.add(type(time_of(clock, "".join(draw.choices(pieces, k=draw.randrange(1, 5))))))
        except InputError:
            outcomes.add(InputError)
    assert outcomes == {int, InputError}


def test_the_peak_is_sought_within_the_run():
    assert time_of(network("PATTERN TIMESTEP 15:00"), "peak") > DAY
    assert time_of(network("PATTERN TIMESTEP 15:00\nDURATION 24"), "peak") < DAY
