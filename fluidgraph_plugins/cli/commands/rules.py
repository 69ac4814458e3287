"""`fluidgraph rules`."""

import sys
from collections.abc import Iterator

import click

from fluidgraph_core import Engine, InputError
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.cli.messages import pen_for, print_json
from fluidgraph_plugins.cli.options import format_option
from fluidgraph_plugins.cli.rulebook import RuleEntry, by_title, rules_of


@click.command("rules")
@click.argument("code", required=False)
@format_option("text", "json")
@click.pass_obj
def command(engine: Engine, code: str | None, format: str) -> None:
    """List the codes of errors and warnings, or explain one."""
    rules = rules_of(engine.registry)
    if code is None:
        if format == "json":
            print_json([rule.to_dict() for rule in rules])
        else:
            click.echo("\n".join(_listing(rules)))
    elif not (named := [rule for rule in rules if rule.code in (code, code.lower().replace("-", "_"))]):
        near = nearest(code, [rule.code for rule in rules])
        advice = did_you_mean(near) if near else _("`fluidgraph rules` lists the codes.")
        raise InputError.of("unknown_rule", _("No rule has the code '{name}'.").format(name=code), advice)
    elif format == "json":
        print_json(named[0].to_dict())
    else:
        click.echo("\n\n".join(f"# {rule.code} ({rule.severity}, {rule.plugin})\n\n{rule.page}" for rule in named))


def _listing(rules: list[RuleEntry]) -> Iterator[str]:
    pen, widest = pen_for(sys.stdout), max(len(rule.code) for rule in rules)
    for title, group in by_title(rules).items():
        yield pen.styled(title, "title")
        for rule in group:
            yield from pen.paragraph(rule.summary, lead=f"  {rule.code:{widest}}  ")
        yield ""
    yield _("`fluidgraph rules CODE` explains one, with an example.")
