import pytest
from IPython.core.interactiveshell import InteractiveShell


@pytest.fixture
def run():
    shell = InteractiveShell.instance()
    yield lambda *cells: [shell.run_cell(cell).success for cell in cells]
    InteractiveShell.clear_instance()


def test_cells_after_a_failed_one_stop_until_it_is_mended(run):
    begin = "from nnkit.widgets import Steps; half = Steps(); other = 1"
    first, second, third = (f"half.step({k})" for k in (1, 2, 3))
    assert all(run(begin, first, second, third))
    assert not any(run(f"{first}; 1 / 0", second, third))
    assert run(first, third, second, third) == [True, False, True, True]
    assert not any(run(f"{begin}; 1 / 0", first))
