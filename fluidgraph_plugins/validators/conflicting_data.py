from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("conflicting_data", "warning")
def conflicting_data(document: Document) -> Iterable[Problem]:
    """A `--data` file leaves a value in doubt: two sheets or two equally specific rows disagree, or a count is merged.

    ## Why
    The later sheet or row is used, so the result would change if they were sorted. A count that is merged over several
    rows is given to each of them, though it may be their total.

    ## Example
    ```python
    rates = [{"material": "cast iron", "repair_time": "12 h"}, {"diameter": "150 mm", "repair_time": "3 h"}]
    load("examples/town.inp", data=["examples/town_pipes.csv", rates])
    ```

    ## Fix
    ```python
    rates = [{"material": "cast iron", "repair_time": "12 h"}, {"diameter": "150 mm", "repair_time": "3 h"}]
    rates.append({"material": "cast iron", "diameter": "150 mm", "repair_time": "8 h"})
    load("examples/town.inp", data=["examples/town_pipes.csv", rates])
    ```
    """
    return ()  # reported while the table is read
