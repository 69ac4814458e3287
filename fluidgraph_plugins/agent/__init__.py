"""The agent: one engine, which knows no domain, and the names that a domain builds on."""

from fluidgraph_plugins.agent.domain import (
    Call,
    DemoCase,
    Domain,
    Exchange,
    Plan,
    Request,
    RuleSet,
    Setting,
    Specialist,
    Step,
    Topic,
)

__all__ = [
    "Call",
    "DemoCase",
    "Domain",
    "Exchange",
    "Plan",
    "Request",
    "RuleSet",
    "Setting",
    "Specialist",
    "Step",
    "Topic",
]
