"""Ways to run the heat domain in tests."""

import json
from functools import cache

from fluidgraph_core import default_engine
from fluidgraph_plugins.agent import Setting
from fluidgraph_plugins.agent.conversation import Conversation
from fluidgraph_plugins.agent.model import ToolCall, Turn
from fluidgraph_plugins.domains.heat.domain import DOMAIN
from fluidgraph_plugins.domains.heat.grading import judge
from fluidgraph_plugins.domains.heat.notes import read_note
from fluidgraph_plugins.domains.heat.tables import load_tables

GENERAL, CRITICAL = (case.text for case in DOMAIN.cases)
tables = cache(load_tables)


def assess(text):
    """The verdict on a note, and its materials."""
    note = read_note(text)
    return judge(note.readings, tables(), note), [m.code for m in tables().materials_for(note.site)]


class Person:
    """Gives one answer to every approval, and keeps what was shown."""

    def __init__(self, approves):
        self.approves, self.shown = approves, []

    def __call__(self, approval):
        self.shown.append(approval)
        return self.approves


class Script:
    """A model that makes the given calls, each a name and arguments, and then repeats its answer."""

    label = "script"

    def __init__(self, *calls, answer="Done."):
        self.calls, self.answer = list(calls), answer

    def respond(self, messages, specialist, request):
        if not self.calls:
            return Turn(self.answer)
        name, arguments = self.calls.pop(0)
        return Turn("", [ToolCall(f"call_{len(messages)}", name, json.dumps(arguments))])


def converse(folder, person=None, model=None):
    return Conversation(DOMAIN, Setting(default_engine(), folder), model, person or Person(False))


def files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())
