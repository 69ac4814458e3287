from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("epanet_version", "warning")
def epanet_version(document: Document) -> Iterable[Problem]:
    """EPANET 2.2 and 2.3 would read the pressures or the emitters of an .inp file differently.

    ## Why
    Version 2.3 follows the `PRESSURE` option. Version 2.2 always takes psi with US flows, and metres in place of psi
    with metric ones. It also divides metres by the specific gravity, and takes emitters in kPa where pressures are.
    A valve's setting can so differ by many metres. FluidGraph reads as 2.3 unless `--epanet-version` says otherwise.

    ## Example
    ```inp
    [JUNCTIONS]
    hub 10 4
    [RESERVOIRS]
    lake 60
    [PIPES]
    main lake hub 800 150 120
    [OPTIONS]
    UNITS LPS
    PRESSURE PSI
    REQUIRED PRESSURE 20
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    hub 10 4
    [RESERVOIRS]
    lake 60
    [PIPES]
    main lake hub 800 150 120
    [OPTIONS]
    UNITS LPS
    PRESSURE METERS
    REQUIRED PRESSURE 20
    ```
    """
    return ()  # reported while the file is read
