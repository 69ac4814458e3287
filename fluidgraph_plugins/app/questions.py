"""A question from the page: a study, and its options as they would be typed on the command line."""

import os
import shlex
import subprocess
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import frozen

from fluidgraph_core import Dimension, Engine, InputError, Network
from fluidgraph_core.language import N_, _
from fluidgraph_core.options import LoadOptions, Option, options_of
from fluidgraph_plugins.app.model import Model
from fluidgraph_plugins.app.tables import AddedTables, name_of
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.studies import CaseOptions, Study
from fluidgraph_plugins.studies.values import checked_options, si_value, split_ids
from fluidgraph_plugins.what_ifs import changes_in, what_if

ANALYSIS = "analyze"
"""What a question names in place of a study, for the network at one instant."""
LOADING = {name: option for name, option in options_of(LoadOptions).items() if option.takes}
_WHAT_IFS = {
    "open": Option("", N_("Open all along"), "element", name="open", many=True),
    "set": Option("", N_("Changed"), name="set", many=True),
}


def options_for(study: Study[Any] | None) -> dict[str, Option]:
    """All that a question may state."""
    kind = study.options if study else CaseOptions
    own = {name: option for name, option in options_of(kind).items() if "form" not in option.hidden}
    loading = {name: option for name, option in LOADING.items() if not (name == "at" and study and study.no_instant)}
    return own | (_WHAT_IFS if issubclass(kind, CaseOptions) else {}) | loading


@frozen
class Question:
    study: Study[Any] | None
    texts: tuple[tuple[str, tuple[str, ...]], ...]
    """By option. A flag that differs from its default has one text, of any content."""
    first_look: bool = False

    @classmethod
    def of(cls, sent: Mapping[str, Any], engine: Engine) -> "Question":
        name, values = sent.get("study"), sent.get("values")
        if not (isinstance(name, str) and isinstance(values, dict) and all(map(_is_texts, values.values()))):
            raise InputError.of("invalid_arguments", _("This is not a question."))
        study = None if name == ANALYSIS else engine.registry.get("studies", name)
        known = options_for(study)
        for key, texts in values.items():
            if key not in known or (len(texts) > 1 and not known[key].many):
                raise InputError.of("invalid_arguments", _("{study} takes no '{name}'.").format(study=name, name=key))
        for key, option in known.items():
            if option.required and not values.get(key):
                raise InputError.of("invalid_arguments", _("'{name}' is needed.").format(name=label_of(option)))
        texts = tuple((key, tuple(values[key])) for key in known if values.get(key))
        return cls(study, texts, bool(sent.get("first_look") and study and "first_look" in study.declared))

    def network(self, model: Model, tables: AddedTables) -> Network:
        loading = {}
        for name, value in self._values().items():
            if option := LOADING.get(name):
                if isinstance(option.takes, Dimension):  # for a message that names the option, and not the file
                    si_value(model.network({}), label_of(option), value, option.takes)
                is_table = option.takes == "table"
                loading[name] = (
                    tuple(map(tables.path_of, value))
                    if is_table and option.many
                    else tables.path_of(value)
                    if is_table
                    else value
                )
        return model.network(loading | ({"at": None} if self.study and self.study.no_instant else {}))

    def answer(self, network: Network, model: Model, tables: AddedTables, job: Job) -> Any:
        known = options_for(self.study)
        given: dict[str, Any] = {
            name: split_ids(network, value) if known[name].commas else value
            for name, value in self._values().items()
            if name not in LOADING
        }
        if "open" in known:
            changes = changes_in(given.pop("set", ()), model.engine)
            given["scenario"] = what_if(given.get("scenario"), given.pop("open", ()), changes)
        if self.study is None:
            with job:
                return model.engine.analyze(network, given["scenario"], fail=given.get("fail", ()), look_ahead=True)
        given |= {name: True for name, option in self.study.declared.items() if option.on_for_maps}
        given |= {"first_look": True} if self.first_look else {}
        encoding = model.options.get("data_encoding") or model.options.get("encoding")
        return self.study.answer(
            network, checked_options(self.study.options, given, network, tables.path_of, encoding), job
        )

    def command(self, model: Model) -> str:
        """The one that gives the same answer, run where the server was started and with the added tables there."""
        words = ["fluidgraph", *self._command_name(), str(model.path), *self._arguments()]
        stated = {name for name, _texts in self.texts} | ({"at"} if self.study and self.study.no_instant else set())
        for name, value in model.options.items():
            option = options_of(LoadOptions)[name]
            if option.many or name not in stated:
                words += [word for each in (value if option.many else [value]) for word in _flagged(option, str(each))]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

    def _command_name(self) -> list[str]:
        if self.study and self.study.flag_of:
            return [self.study.flag_of[0], f"--{self.study.name}"]
        return [self.study.name if self.study else ANALYSIS]

    def _arguments(self) -> Iterator[str]:
        known = options_for(self.study)
        for name, texts in self.texts:
            option = known[name]
            for text in texts:
                if self.study and option.required and name in self.study.positional:
                    yield f"link:{text}" if text.startswith("-") else text
                else:
                    yield from _flagged(option, name_of(text) if option.read or option.takes == "table" else text)
        if self.study:
            yield from (option.long_flag for option in self.study.declared.values() if option.on_for_maps)

    def _values(self) -> dict[str, Any]:
        known = options_for(self.study)
        typed = {name: tuple(_typed(known[name], text) for text in texts) for name, texts in self.texts}
        return {name: values if known[name].many else values[0] for name, values in typed.items()}


def label_of(option: Option) -> str:
    return _(option.label) if option.label else option.name.replace("_", " ").capitalize()


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) for text in value)


def _typed(option: Option, text: str) -> Any:
    if option.type is bool:
        return not option.default
    try:
        return option.type(text)
    except ValueError:
        message = _("'{value}' is not a choice for '{name}'.").format(value=text, name=label_of(option))
        advice = _("Give a whole number.") if option.type is int else _("Give a number, with no commas or unit.")
        raise InputError.of("wrong_type", message, advice) from None


def _flagged(option: Option, text: str) -> list[str]:
    if option.type is bool:
        return [f"--no-{option.long_flag[2:]}" if option.default else option.long_flag]
    return [option.long_flag, text]
