"""A site's own rules: one on the file, one on results, one on a run, and the keys that they read."""

from collections.abc import Iterator

import numpy as np

from fluidgraph_core import (
    Dimension,
    Document,
    Key,
    Problem,
    ResultChecker,
    Run,
    RunChecker,
    Solved,
    Validator,
    hookimpl,
    parameter,
    result_checker,
    run_checker,
    validator,
)


@validator("lead_pipe", "warning")
def lead_pipe(document: Document) -> Iterator[Problem]:
    """A pipe is made of lead.

    ## Why
    Lead dissolves into drinking water.

    ## Example
    ```toml
    defaults.pipe.material = "lead"
    ```

    ## Fix
    ```toml
    defaults.pipe.material = "steel"
    ```
    """
    for pipe in document.rows["pipes"]:
        if pipe.values.get("material") == "lead":
            yield Problem(f"Pipe '{pipe.name}' is made of lead.", pipe.path_of("material"), "Plan to replace it.")


@result_checker("high_velocity")
def high_velocity(solved: Solved) -> Iterator[Problem]:
    """Water flows faster than `[plugins.house_rules] max_velocity`.

    ## Why
    Fast flow wears pipes and makes water hammer worse.

    ## Example
    ```toml
    plugins.house_rules.max_velocity = "0.5 m/s"
    ```

    ## Fix
    ```toml
    plugins.house_rules.max_velocity = "2 m/s"
    ```
    """
    limit = solved.network.settings["house_rules"].get("max_velocity", 0.0)
    for link in solved.links if limit else ():
        if link.velocity is not None and link.velocity > limit:  # null where nothing was computed
            message = f"'{link.link_id}' carries {link.velocity:.2f} m/s, over the limit of {limit:g} m/s."
            yield Problem(message, suggestion="Widen it, or share its flow.", context={"link_id": link.link_id})


@run_checker("stagnant_pipe", "error", parameters=[parameter("least", "0.05 m/s", "Speed that a pipe must reach.")])
def stagnant_pipe(run: Run, least: float) -> Iterator[Problem]:
    """Water in a pipe never moves fast enough to carry sediment away.

    ## Why
    What settles there discolours the water at the next burst.

    ## Example
    ```toml
    pipes = [{ id = "Main", from = "P1", to = "J1", resistance = 1.6e9, diameter = "500 mm" }]
    ```

    ## Fix
    ```toml
    pipes = [{ id = "Main", from = "P1", to = "J1", resistance = 1.6e9, diameter = "50 mm" }]
    ```
    """
    for link, peak in zip(run.network.links, np.fmax.reduce(run.velocity), strict=True):  # over the steps
        if link.type == "pipe" and peak < least:  # false for NaN, which is null
            message = f"Water in '{link.id}' never passes {peak:.3f} m/s; it must reach {least:g} m/s."
            yield Problem(message, suggestion="Narrow the pipe, or plan to flush it.", elements=[link])


@hookimpl
def fluidgraph_keys() -> list[Key]:
    return [
        Key("material", "choice", "What the pipe is made of.", choices=("steel", "plastic", "lead"), table="pipes"),
        Key("max_velocity", "number", "Highest velocity.", Dimension.VELOCITY, "positive", table="plugins.house_rules"),
    ]


@hookimpl
def fluidgraph_validators() -> list[Validator]:
    return [lead_pipe]


@hookimpl
def fluidgraph_result_checkers() -> list[ResultChecker]:
    return [high_velocity]


@hookimpl
def fluidgraph_run_checkers() -> list[RunChecker]:
    return [stagnant_pipe]
