from attrs import frozen

from fluidgraph_core import RenderOptions
from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.tools.runtime.analyses import naming
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import ResultInput, TextPaging
from fluidgraph_plugins.tools.runtime.workspace import Workspace

ROWS_FOR_A_MODEL = 15


@frozen
class Arguments(TextPaging, ResultInput):
    top: int | None = argument("Show the worst this many rows of each table; 0 for all.", None, minimum=0)


@tool(Arguments, positional=("path", "scenario_id"))
def render_report(workspace: Workspace, given: Arguments) -> Reply:
    """Write a Markdown report of one scenario for a person. With no arguments, it reports the last case.

    Returns markdown, in kPa and L/s: the scenario, the network's state, flow paths, loads, pipes, the reliability
    conclusion and warnings. Pass it on unchanged. A long table shows its worst rows and counts the rest.
    """
    result = workspace.result(given)
    top = given.top if given.top is not None or workspace.whole else ROWS_FOR_A_MODEL
    markdown = workspace.engine.render(result, "markdown", RenderOptions(top=top))
    data = naming(result) | {"markdown": Page(markdown, given.offset)}
    tables = {"loads": len(result.loads), "links": len(result.links), "warnings": len(result.warnings)}
    left_out = {
        table: {"total": total, "shown": top, "omitted": total - top, "how": "Repeat the call with a larger top."}
        for table, total in tables.items()
        if top and total > top
    }
    return Reply(data | {"left_out": left_out} if left_out else data)
