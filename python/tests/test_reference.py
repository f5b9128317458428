"""The API reference follows the docstrings."""

import subprocess
import sys
from pathlib import Path

import nettention

CHECKOUT = Path(__file__).parents[2]


def test_the_documented_api_is_whole_and_current():
    page = subprocess.check_output([sys.executable, CHECKOUT / "python/tools/reference.py"], encoding="utf-8")
    assert {name for name in nettention.__all__ if f"### `{name}`" not in page} == {"__version__"}
    stored = (CHECKOUT / "docs/python-api.md").read_text(encoding="utf-8")
    assert page == stored, "run: python python/tools/reference.py > docs/python-api.md"
