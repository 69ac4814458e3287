from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("internal_error")
def internal_error(document: Document) -> Iterable[Problem]:
    """A plugin, or FluidGraph itself, stopped with an unexpected exception.

    ## Why
    A check that did not finish may have missed something, so the file is not called valid. The other checks still
    report. The context names the plugin and the type of exception; `--debug` shows the traceback, and `--block`
    switches the plugin off.

    ## Example
    ```python
    class Careless:
        @hookimpl
        def fluidgraph_validators(self):
            return [Validator("high_pump", "warning", lambda document: 1 / 0)]

    Engine([Careless()]).load("examples/example.toml")
    ```

    ## Fix
    ```python
    class Careful:
        @hookimpl
        def fluidgraph_validators(self):
            return [Validator("high_pump", "warning", lambda document: [])]

    Engine([Careful()]).load("examples/example.toml")
    ```
    """
    return ()  # whatever calls a plugin reports it
