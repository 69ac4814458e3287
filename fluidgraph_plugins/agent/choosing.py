"""Finds the domain, the built-in case and the model that a person asked for."""

from pathlib import Path

from fluidgraph_core import Engine, InputError
from fluidgraph_core.language import _
from fluidgraph_plugins.agent.domain import DemoCase, Domain, Setting
from fluidgraph_plugins.agent.endpoint import find_endpoint
from fluidgraph_plugins.agent.model import Model
from fluidgraph_plugins.extras import require

KIND = "agent_domains"


def domain_named(engine: Engine, name: str) -> Domain:
    domain: Domain = engine.registry.get(KIND, name)
    return domain


def domain_for(setting: Setting, text: str) -> Domain:
    """The first domain that recognises the input, or else the first of all."""
    domains: list[Domain] = list(setting.engine.registry.collect(KIND).values())
    return next((domain for domain in domains if domain.recognises(setting, text)), domains[0])


def domain_with_cases(engine: Engine, preferred: Domain | None = None) -> Domain:
    for domain in (preferred, *engine.registry.collect(KIND).values()):
        if domain and domain.cases:
            return domain
    raise InputError.of("unknown_case", _("No domain has built-in cases."))


def case_of(domain: Domain, number: str) -> DemoCase:
    cases = {str(index): case for index, case in enumerate(domain.cases, 1)}
    if number not in cases:
        message = _("The domain '{domain}' has no case '{number}'.").format(domain=domain.name, number=number)
        choices = _("Choose one of: {names}.").format(names=", ".join(cases)) if cases else None
        raise InputError.of("unknown_case", message, choices)
    return cases[number]


def configured_model(folder: Path) -> Model | None:
    if (endpoint := find_endpoint(folder)) is None:
        return None
    require("agent", "openai")
    from fluidgraph_plugins.agent.openai_model import OpenAIModel

    return OpenAIModel(endpoint)
