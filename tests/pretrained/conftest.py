import pytest

import nnkit


@pytest.fixture(scope="session")
def encoder():
    return nnkit.pretrained.encoder()
