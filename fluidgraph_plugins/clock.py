"""Times and durations as people write them. All come out as whole seconds, and times count from the run's start."""

import math
import re
import unicodedata
from collections import defaultdict
from numbers import Real

import numpy as np

from fluidgraph_core import Diagnostic, Dimension, InputError, Network, units
from fluidgraph_core.language import _
from fluidgraph_core.options import check_type

HOUR, DAY, WEEK, YEAR = 3600, 86400, 604800, 365 * 86400
LONGEST = 3650 * DAY
Time = float | str
"""Seconds, or text such as `22:00`, `10pm`, `day 2 10pm`, `peak` or `8 h`."""

_FLAGS = {"start": "--from", "duration": "--for"}
_MOST_PERIODS = 1_000_000
_ELAPSED = re.compile(r"(\d{1,6}):([0-5]\d)(?::([0-5]\d))?")
_ON_THE_CLOCK = re.compile(r"(0?\d|1[0-2])(?:[:.]([0-5]\d)(?::([0-5]\d))?)? ?([ap])\.?m\.?")
_ON_A_DAY = re.compile(r"day ?([1-9]\d{0,3})(?:, ?| )(?:at )?(.+)")
_AMOUNT = re.compile(r" ?(\d+\.?\d*|\.\d+) ?(s|secs?|seconds?|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?)(?![a-z])")


def time_of(network: Network, time: Time, argument: str = "start", after: int = 0) -> int:
    """A time with am or pm is the first, from `after` on, at which the file's clock shows it."""
    if isinstance(time, str):
        if _plain(time) == "peak":
            return network.derived(peak_time)
        if (match := _ON_A_DAY.fullmatch(_plain(time))) and is_time_of_day(match[2]) and int(match[1]) * DAY <= LONGEST:
            return (int(match[1]) - 1) * DAY + time_of(network, match[2], argument)
        if match := _ON_THE_CLOCK.fullmatch(_plain(time)):
            shown = _seconds(str(int(match[1]) % 12 + 12 * (match[4] == "p")), match[2], match[3])
            return after + (shown - round(network.times.clock_start) - after) % DAY
    check_type(argument, time, str | Real, _("Give seconds, or text such as '8 h'."))
    return _elapsed_time(time, argument)


def check_time(time: str, argument: str) -> None:
    """Refuse what `time_of` would refuse for any network."""
    on_a_day = _ON_A_DAY.fullmatch(_plain(time))
    if not (_plain(time) == "peak" or is_time_of_day(on_a_day[2] if on_a_day else time)):
        _elapsed_time(time, argument)


def _elapsed_time(time: Time, argument: str) -> int:
    if (seconds := _elapsed(time)) is None:
        raise bad_time(
            argument,
            _("'{time}' is not a time within ten years of the start.").format(time=time),
            _("Write 22:00 from the start, 10pm on the clock, either with its day, as in 'day 2 10pm', or 'peak'."),
        )
    return seconds


def is_time_of_day(time: Time) -> bool:
    """Whether it names no day, as `10pm` and `22:00` do, unlike `46:00` and `22 h`."""
    text = _plain(time) if isinstance(time, str) else ""
    return bool(_ON_THE_CLOCK.fullmatch(text) or ((match := _ELAPSED.fullmatch(text)) and int(match[1]) < 24))


def is_any_start(start: Time | None) -> bool:
    return start is None or (isinstance(start, str) and _plain(start) == "any")


def period_of(network: Network) -> int:
    """The seconds within which an outage may start: the file's duration, from one day to seven."""
    return min(max(int(network.times.duration or 0), DAY), WEEK)


def duration_of(duration: Time) -> int:
    if not (seconds := _elapsed(duration)):
        raise bad_time(
            "duration",
            _("'{duration}' is not a duration from one second to ten years.").format(duration=duration),
            _("Write a number with its unit, such as 90min, 8h or 2d."),
        )
    return seconds


def recovery_of(recovery: Time | None) -> int:
    """How long an outage is followed after the repair."""
    return DAY if recovery is None else offset_of(recovery, "recovery")


def offset_of(offset: Time, argument: str) -> int:
    """A duration that may be zero, and then needs no unit."""
    if (seconds := 0 if isinstance(offset, str) and _plain(offset) == "0" else _elapsed(offset)) is None:
        message = _("'{duration}' is not a duration of up to ten years.").format(duration=offset)
        raise bad_time(argument, message, _("Write a number with its unit, such as 12h or 2d, or 0 for none."))
    return seconds


def offset_text(seconds: int) -> str:
    """As `offset_of` reads it back."""
    parts = zip((seconds // HOUR, seconds % HOUR // 60, seconds % 60), ("h", "min", "s"), strict=True)
    return "".join(f"{count}{unit}" for count, unit in parts if count) or "0min"


def bad_time(argument: str, message: str, suggestion: str) -> InputError:
    """`argument` is the option's name in Python."""
    place = _FLAGS.get(argument, f"--{argument.replace('_', '-')}")
    return InputError([Diagnostic("invalid_time", "error", message, place, field=argument, suggestion=suggestion)])


def peak_time(network: Network) -> int:
    """The first time at which the total demand is highest, within the run's duration where that is over a day."""
    totals: dict[str | None, float] = defaultdict(float)
    for node in network.nodes:
        if node.required_flow is None:
            totals[node.pattern] += max(node.demand or 0.0, 0.0)
            for extra in node.demands:
                totals[extra.pattern] += max(extra.flow, 0.0)
    used = [pattern for pattern in network.patterns if totals.get(pattern.id)]
    if not used:
        return 0
    step, start = network.times.pattern_step, network.times.pattern_start
    count = min(math.lcm(*(len(pattern.factors) for pattern in used)), _MOST_PERIODS)
    if network.times.duration:
        count = min(count, math.ceil((max(network.times.duration, DAY) + start % step) / step))
    periods = int(start // step) + np.arange(count)
    total = np.sum([totals[p.id] * np.take(p.factors, periods % len(p.factors)) for p in used], axis=0)
    return max(math.ceil(periods[total.argmax()] * step - start), 0)


def elapsed_text(seconds: float) -> str:
    """As `time_of` reads it back, to the second."""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02d}" + (f":{rest:02d}" if rest else "")


def time_of_day_text(seconds: float) -> str:
    hour, minute = divmod(int(seconds % DAY // 60), 60)
    return f"{hour % 12 or 12}:{minute:02d}{'am' if hour < 12 else 'pm'}"


def time_text(seconds: float, clock_start: float = 0.0) -> str:
    """A time from the start, with the time of day where the clock does not start at midnight."""
    days, rest = divmod(int(seconds // 60 * 60), DAY)
    elapsed = _("day {day}, {time}").format(day=days + 1, time=elapsed_text(rest)) if days else elapsed_text(rest)
    return f"{elapsed} ({time_of_day_text(seconds + clock_start)})" if clock_start else elapsed


def duration_text(seconds: float) -> str:
    hours, minutes = divmod(int(seconds // 60), 60)
    parts = [f"{count} {unit}" for count, unit in ((hours, "h"), (minutes, "min")) if count]
    return " ".join(parts) or f"{round(seconds)} s"


def _elapsed(time: Time) -> int | None:
    if isinstance(time, str):
        text = _plain(time)
        if match := _ELAPSED.fullmatch(text):
            time = _seconds(*match.groups())
        elif 0 < len(text) < 50 and not _AMOUNT.sub("", text):
            amounts = _AMOUNT.findall(text)
            time = sum(units.to_si(f"{count} {unit.replace('secs', 's')}", Dimension.TIME) for count, unit in amounts)
        else:
            return None
    return round(time) if 0 <= time <= LONGEST else None


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def _seconds(*parts: str | None) -> int:
    hours, minutes, seconds = (int(part or 0) for part in parts)
    return HOUR * hours + 60 * minutes + seconds
