"""What a study is declared with. Its command, its function, its tool and its form all derive from that."""

from fluidgraph_core.options import option
from fluidgraph_plugins.studies.declaration import AsTool, Study, study
from fluidgraph_plugins.studies.replies import Excerpt, Page
from fluidgraph_plugins.studies.results import Result, Scores
from fluidgraph_plugins.studies.shared import CaseOptions, FailureOptions, HarmOptions, Options, OutageOptions

__all__ = [
    "AsTool",
    "CaseOptions",
    "Excerpt",
    "FailureOptions",
    "HarmOptions",
    "Options",
    "OutageOptions",
    "Page",
    "Result",
    "Scores",
    "Study",
    "option",
    "study",
]
