"""`fluidgraph rules`."""

import sys
from collections.abc import Iterator

import click

from fluidgraph_core import Engine, InputError
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.cli.messages import pen_for, print_json
from fluidgraph_plugins.cli.options import format_option
from fluidgraph_plugins.cli.rulebook import Rule, by_title, rules_of


@click.command("rules")
@click.argument("code", required=False)
@format_option("text", "json")
@click.pass_obj
def command(engine: Engine, code: str | None, format: str) -> None:
    """List the codes of errors and warnings, or explain one."""
    rules = rules_of(engine.registry)
    if code is None:
        if format == "json":
            print_json([_described(rule) for rule in rules.values()])
        else:
            click.echo("\n".join(_listing(list(rules.values()))))
    elif (rule := rules.get(code) or rules.get(code.lower().replace("-", "_"))) is None:
        near = nearest(code, rules)
        advice = did_you_mean(near) if near else _("`fluidgraph rules` lists the codes.")
        raise InputError.of("unknown_rule", _("No rule has the code '{name}'.").format(name=code), advice)
    elif format == "json":
        print_json(_described(rule))
    else:
        click.echo(f"# {rule.code} ({rule.severity}, {rule.plugin})\n\n{rule.docs}")


def _described(rule: Rule) -> dict[str, str]:
    return {**rule._asdict(), "summary": rule.summary}


def _listing(rules: list[Rule]) -> Iterator[str]:
    pen, widest = pen_for(sys.stdout), max(len(rule.code) for rule in rules)
    for title, group in by_title(rules).items():
        yield pen.styled(title, "title")
        for rule in group:
            yield from pen.paragraph(rule.summary, lead=f"  {rule.code:{widest}}  ")
        yield ""
    yield _("`fluidgraph rules CODE` explains one, with an example.")
