"""Why a load stands as it does, and what differs between two analyses. Both need nothing but results."""

from fluidgraph_plugins.explanation.comparing import Comparison, compare
from fluidgraph_plugins.explanation.explaining import Explanation, explain
from fluidgraph_plugins.explanation.saved import load_result, result_from_json

__all__ = ["Comparison", "Explanation", "compare", "explain", "load_result", "result_from_json"]
