from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("syntax_error")
def syntax_error(document: Document) -> Iterable[Problem]:
    """A line cannot be read as TOML, or as a row of an .inp file.

    ## Why
    A value that cannot be read is never guessed. The suggestion names the likely cause, such as a decimal comma,
    curly quotes, a no-break space, full-width letters or a pasted code fence.

    ## Example
    ```toml
    [fluid]
    density = 998,2
    ```

    ```inp
    [JUNCTIONS]
    hub 10,5 4
    [RESERVOIRS]
    lake 60
    [PIPES]
    main lake hub 800 150 120
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```toml
    [fluid]
    density = 998.2
    ```

    ```inp
    [JUNCTIONS]
    hub 10.5 4
    [RESERVOIRS]
    lake 60
    [PIPES]
    main lake hub 800 150 120
    [OPTIONS]
    UNITS LPS
    ```
    """
    return ()  # reported while the file is read
