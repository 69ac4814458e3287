"""Reasons for a solver to decline a scenario, one module for each code."""

from fluidgraph_core.language import N_

USE_AUTO = N_('Set solver = "auto", or pass --solver auto, to use the looped solver.')
