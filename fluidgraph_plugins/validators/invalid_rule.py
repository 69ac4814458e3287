from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import Row
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing

_WATCHED = {
    **dict.fromkeys(("head", "level", "pressure", "fill_time", "drain_time"), "node"),
    **dict.fromkeys(("flow", "status", "setting"), "link"),
}
"""The kind of element that has each attribute. A demand is a node's or the system's, and a time the system's."""
_WITHOUT_SETTING = ("pipe", "valve", "check", "gpv")


@validator("invalid_rule")
def invalid_rule(document: Document) -> Iterator[Problem]:
    """A rule has no premise or no action, its rows are out of order, or a premise does not fit what it watches.

    ## Why
    A rule that is half read would start and stop pumps at the wrong times. Each premise compares one attribute:

    - A `node`'s `demand`, `head`, `level` or `pressure`, or a tank's `fill_time` or `drain_time`, with a `value`.
    - A `link`'s `flow` or `setting` with a `value`, or its `status` with a `state`, by `=` or `<>`.
    - With neither, the system's `demand`, `time` or `clock_time` with a `value`.

    ## Example
    ```toml
    [[rules]]
    id = "relief"
    when = [{ link = "Main", attribute = "pressure", relation = ">", value = "6 bar" }]
    then = [{ link = "V1", state = "closed" }]
    ```

    ## Fix
    ```toml
    [[rules]]
    id = "relief"
    when = [{ node = "J1", attribute = "pressure", relation = ">", value = "6 bar" }]
    then = [{ link = "V1", state = "closed" }]
    ```
    """
    for rule in document.rows["rules"]:
        for part in ("when", "then"):
            if rule.values.get(part) == ():
                message = _("Rule '{name}' has nothing under {key}.").format(name=rule.name, key=part)
                yield Problem(message, rule.path_of(part), _("Give it at least one premise and one action."))
    for premise in document.rows["when"]:
        if premise.values.get("or") and premise.path[-1] == 0:
            yield Problem(_("The first premise has none before it to join."), premise.path_of("or"), _("Delete 'or'."))
        if attribute := premise.values.get("attribute"):
            yield from _subject_problems(document, premise, attribute)
            yield from _comparison_problems(premise, attribute)


def _subject_problems(document: Document, premise: Row, attribute: str) -> Iterator[Problem]:
    named = [kind for kind in ("node", "link") if premise.states(kind)]
    wanted = "node" if attribute == "demand" and named else _WATCHED.get(attribute)
    if named != ([wanted] if wanted else []):
        advice = _("Give it the key '{key}' alone.").format(key=wanted) if wanted else _("Name no node or link.")
        yield Problem(_("The premise does not name what has a {key}.").format(key=attribute), premise.path, advice)
    elif wanted:
        known = document.references.nodes if wanted == "node" else document.references.links
        element = known.get(premise.values.get(wanted, ""))
        if element and element.type and not _has(element.type, attribute):
            message = _("{key} does not apply to '{name}', which is a {type}.")
            advice = _("Only a tank fills and drains, and only a pump or a control valve has a setting.")
            yield Problem(message.format(key=attribute, name=element.name, type=element.type), premise.path, advice)


def _has(kind: str, attribute: str) -> bool:
    return kind == "tank" if attribute.endswith("_time") else attribute != "setting" or kind not in _WITHOUT_SETTING


def _comparison_problems(premise: Row, attribute: str) -> Iterator[Problem]:
    wanted, other = ("state", "value") if attribute == "status" else ("value", "state")
    if not premise.states(wanted) or premise.states(other):
        message = _("A premise on {attribute} compares it with a {key}.").format(attribute=attribute, key=wanted)
        yield Problem(message, premise.path_of(other), _("Give it the key '{key}' alone.").format(key=wanted))
    elif attribute == "status" and premise.values.get("relation", "=") not in ("=", "<>"):
        advice = _("Choose one of: {names}.").format(names=listing(["=", "<>"]))
        yield Problem(_("A status is neither above nor below another."), premise.path_of("relation"), advice)
