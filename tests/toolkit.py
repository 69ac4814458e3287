"""EPANET's C toolkit as a reference."""

import os
import warnings
from contextlib import contextmanager

from epanet import toolkit as en


@contextmanager
def opened(path):
    project = en.createproject()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            en.open(project, str(path), os.devnull, "")
            yield project
    finally:
        en.deleteproject(project)
