from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("legacy_encoding", "warning")
def legacy_encoding(document: Document) -> Iterable[Problem]:
    r"""An id in an .inp file, or a cell of a CSV table, holds bytes that are not text in the encoding used to read it.

    ## Why
    EPANET saves in the code page of the computer that it runs on. The results are right as they are, but such ids
    show as escapes until `--encoding` names that code page, such as `cp1252` or `gbk`.

    ## Example
    ```inp
    [JUNCTIONS]
    ch\xe2teau 10 4
    [RESERVOIRS]
    lake 60
    [PIPES]
    main lake ch\xe2teau 800 150 120
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    château 10 4
    [RESERVOIRS]
    lake 60
    [PIPES]
    main lake château 800 150 120
    [OPTIONS]
    UNITS LPS
    ```
    """
    return ()  # reported while the file is read
