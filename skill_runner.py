"""Run a FluidGraph tool, as `fluidgraph tool` does: python skill_runner.py --list"""

import sys

from fluidgraph_plugins.cli.main import main

if __name__ == "__main__":
    main(["tool", *sys.argv[1:]], prog_name="fluidgraph")
