"""What the page needs to offer its questions: each study's form, from its declaration, and what the network holds."""

import re
from typing import Any

import attrs

from fluidgraph_core import Dimension, Engine, Network
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.options import Option
from fluidgraph_plugins.app.questions import ANALYSIS, label_of, options_for
from fluidgraph_plugins.studies import Study
from fluidgraph_plugins.studies.values import example_of

_EXAMPLES = {"time": "10pm", "duration": "8h"}


def forms_of(engine: Engine) -> dict[str, Any]:
    studies = engine.registry.collect("studies")
    return {name: _form(study, engine) for name, study in {ANALYSIS: None, **studies}.items()}


def without_flags(text: str, engine: Engine) -> str:
    """A message with each option named as its form names it."""
    every = (option for study in engine.registry.collect("studies").values() for option in options_for(study).values())
    labels = {option.long_flag: _("“{name}”").format(name=label_of(option)) for option in every}
    return re.sub(r"(?<![\w'-])--[a-z]+(?:-[a-z]+)*", lambda flag: labels.get(flag[0], flag[0]), text)


def _form(study: Study[Any] | None, engine: Engine) -> dict[str, Any]:
    """The options that are the study's own come before those that it shares."""
    own = {each.name for each in attrs.fields(study.options) if not each.inherited} if study else set()
    options = sorted(options_for(study).items(), key=lambda pair: pair[0] not in own)
    fields = {name: _field(option, engine) for name, option in options}
    if study is None:
        return {"title": _("The network at one time"), "fields": fields}
    return {
        "title": _(study.title or study.description.partition("\n")[0].rstrip(".") or study.name),
        "fields": fields,
        "hasFirstLook": "first_look" in study.declared,
    }


def _field(option: Option, engine: Engine) -> dict[str, Any]:
    takes = option.takes
    return {
        "label": label_of(option),
        "help": option.help and without_flags(_(option.help), engine),
        "takes": "flag" if option.type is bool else "quantity" if isinstance(takes, Dimension) else takes,
        "example": _example(option),
        "choices": option.choices,
        "default": option.default if isinstance(option.default, str | int | float) else None,
        "many": option.many,
        "required": option.required,
        "readsTables": takes == "table" or option.read is not None,
    }


def _example(option: Option) -> str | None:
    """A value that suits one option may be absurd for another of its kind, so the help's own come first."""
    if isinstance(option.takes, Dimension):
        return ", ".join(re.findall(r"'(\d[^']*)'", option.help)) if option.help else example_of(option.takes)
    if option.takes == "duration" and (stated := re.search(r"\d+(h|min)(?= unless|\.)", option.help)):
        return stated[0]
    return _EXAMPLES.get(option.takes or "")


def contents_of(network: Network) -> dict[str, Any]:
    """Elements are named as a study takes them, with a prefix where a link and a node share an id."""
    links, references = len(network.links), network.graph.references
    return {
        "name": network.name,
        "scenarios": [scenario.id for scenario in network.scenarios],
        "groups": [group.id for group in network.groups],
        "links": [
            [link.id, references[number], link.type, link.state == "closed", bool(link.proposed)]
            for number, link in enumerate(network.links)
        ],
        "sources": [
            [node.id, references[number], node.type, node.state == "closed"]
            for number, node in enumerate(network.nodes, links)
            if node.type in SOURCE_TYPES
        ],
        "lacksMarks": any(
            network.nodes[node].min_pressure is None for node in network.graph.drawing(network.instant.loads).tolist()
        ),
    }
