"""A timed action as people write it: `3pm open PU9`, `+45min close V2`, `+2h set V1.setting=40 m`."""

import re

from attrs import frozen

from fluidgraph_core import InputError
from fluidgraph_core.language import _

_LONGEST_TEXT = 500
VERBS = {"start": "open", "stop": "close", "shut": "close"} | {
    verb: verb for verb in ("open", "close", "fail", "restore", "set")
}
_ACTION = re.compile(rf"(?:at )?(\+?) ?(\S.*?)[,:]? ({'|'.join(VERBS)}) (\S.*)", re.IGNORECASE)
_CHANGE = re.compile(r"(.+?)\.([^\W\d]\w*) ?= ?(\S.*)")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
SETTABLE = ("setting", "speed", "demand", "required_flow")


@frozen
class TimedAction:
    text: str
    time: str
    is_relative: bool
    """Whether its time counts from the start of the outage."""
    verb: str
    """`open`, `close`, `fail`, `restore` or `set`."""
    target: str
    key: str = ""
    value: float | str = 0.0


def parse_action(text: str) -> TimedAction:
    text = " ".join(text.split())
    if len(text) > _LONGEST_TEXT or not (match := _ACTION.fullmatch(text)):
        message = _("The action '{action}' needs a time, then open, close, fail, restore or set, and an element.")
        advice = _("Write it as '3pm open PU9', '+45min close V2' or '+2h set V1.setting=40 m'.")
        raise bad_action(message.format(action=text[:_LONGEST_TEXT]), advice)
    time, is_relative, verb, rest = match[2], bool(match[1]), VERBS[match[3].lower()], match[4]
    if verb != "set":
        return TimedAction(text, time, is_relative, verb, rest)
    if not (change := _CHANGE.fullmatch(rest)) or change[2] not in SETTABLE:
        message = _("The action '{action}' sets no setting, speed or demand.").format(action=text)
        raise bad_action(message, _("Write it as '+2h set V1.setting=40 m' or '3pm set PU1.speed=0.9'."))
    value = float(change[3]) if _NUMBER.fullmatch(change[3]) else change[3]
    return TimedAction(text, time, is_relative, verb, change[1], change[2], value)


def bad_action(message: str, advice: str) -> InputError:
    return InputError.of("invalid_action", message, advice)
