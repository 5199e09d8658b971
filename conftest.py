"""What needs MiniLM is skipped, by name, where the extra or the model is missing."""

import os

import pytest

from nnkit._support import minilm

NOTEBOOK = "13_inside_a_real_network.ipynb"


def pytest_collection_modifyitems(items):
    needy = [item for item in items if item.path.name == NOTEBOOK or "minilm" in item.keywords]
    try:
        if needy:
            minilm.files()
    except minilm.MissingModel as why:
        if os.environ.get("NNKIT_REQUIRE_MODEL"):
            return  # and so they fail
        for item in needy:
            item.add_marker(pytest.mark.skip(f"{item.path.name} needs MiniLM. {why}"))
