"""The case of a question as a scenario, to keep in a network file."""

from typing import Any

import tomli_w

from fluidgraph_core.language import _
from fluidgraph_plugins.app.model import Model
from fluidgraph_plugins.app.questions import Question
from fluidgraph_plugins.what_ifs import changes_in


def scenario_text(question: Question, result: Any, model: Model) -> str:
    """For an .inp file it is a whole TOML file that imports it, and otherwise a table to append."""
    stated, taken = dict(question.texts), {each.id for each in model.network({}).scenarios}
    scenario = {
        "id": next(id for number in range(len(taken) + 1) if (id := f"case_{number + 1}") not in taken),
        "extends": stated.get("scenario", [None])[0],
        "failed": list(getattr(result, "failed", stated.get("fail", ()))),  # which has all of a shut section
        "opened": list(stated.get("open", ())),
        "set": changes_in(stated.get("set", ()), model.engine),
        "actions": list(stated.get("actions", ())),
    }
    # Written as a table of its own, since tomli_w would put a short one inline, which cannot be appended.
    text = tomli_w.dumps({"scenarios": {key: value for key, value in scenario.items() if value}})
    text = text.replace("[scenarios]", "[[scenarios]]", 1)
    notes = [
        _("A scenario holds no times, tank levels of the day or added tables. The whole question was:"),
        question.command(model),
    ]
    head = "".join(
        f"# {line}\n" for note in notes for line in "".join(c if c.isprintable() else "\n" for c in note).split("\n")
    )
    if model.path.suffix.lower() == ".inp":
        head += tomli_w.dumps({"network": {"import": model.path.name}}) + "\n"
    return head + text
