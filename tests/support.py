"""Places and marks that tests share."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
SHARED = ROOT.parent / "shared"
NETWORKS = SHARED / "networks"

needs_shared = pytest.mark.skipif(not NETWORKS.is_dir(), reason="the public networks in ../shared are absent")
