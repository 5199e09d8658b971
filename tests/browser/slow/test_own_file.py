"""Notebook 11 in JupyterLab, with files that are uploaded, refused and mended."""

from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

LESSON = nbformat.read(Path(__file__).parents[3] / "notebooks/11_your_own_data.ipynb", 4)
CELLS = [cell.source for cell in LESSON.cells if cell.cell_type == "code"]
TABLE, TEXTS = (k for k, cell in enumerate(CELLS) if "widgets.upload(" in cell)


def open_half(lab, cells):
    """Cell 2 is then the button, 3 the settings, and 4 reads the file."""
    cells = CELLS[:2] + [cell for cell in cells if "check(" not in cell]
    lab.open(*cells)
    lab.run_all()
    expect(lab.panels).to_have_count(1, timeout=90_000)
    return len(cells)


def choose(lab, path):
    with lab.page.expect_file_chooser() as chooser:
        lab.page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(path)


@pytest.mark.parametrize("half", [CELLS[TABLE:TEXTS], CELLS[TEXTS:]], ids=["table", "texts"])
def test_after_a_refusal_every_later_cell_stops_with_one_line(lab, tmp_path, half):
    count = open_half(lab, half)
    (tmp_path / "mine.csv").write_bytes("text,stars\ncafé,1\n".encode("cp1252"))
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(201 * 10**6)
    for name, refusing, why in [("mine.csv", 4, "not UTF-8"), ("huge.csv", 3, "over 200 MB")]:
        choose(lab, tmp_path / name)
        expect(lab.output(2)).to_contain_text(why if refusing == 3 else "Got mine.csv")
        lab.page.locator(".jp-CodeCell").nth(3).locator(".cm-content").click()
        for cell in range(3, count):
            lab.page.keyboard.press("Shift+Enter")
            lab.settle()
            if cell == refusing:
                expect(lab.output(cell)).to_contain_text(why)
            if cell > refusing:
                call = "Steps()" if refusing == 3 else "step(1)"
                said = (
                    f"ValueError: Not run: the cell above with {call} failed, or must be run first."
                )
                expect(lab.output(cell)).to_have_text(said)


def test_a_large_upload_survives_run_all_and_is_named_in_the_results(lab, tmp_path):
    open_half(lab, CELLS[TABLE:TEXTS])
    expect(lab.output(4)).to_contain_text("example wines.csv: 178 rows")
    rows = [f"{i % 7},{i};{'padding' * 40_000};{'ab'[i % 7 > 3]}\n" for i in range(45)]
    (tmp_path / "mine.csv").write_text("size;remark;kind\n" + "".join(rows))
    assert (tmp_path / "mine.csv").stat().st_size > 12e6
    choose(lab, tmp_path / "mine.csv")
    expect(lab.output(2)).to_contain_text("Got mine.csv")
    lab.run_all()
    expect(lab.output(4)).to_contain_text("mine.csv: 45 rows. Predicting kind")
    expect(lab.output(9)).to_contain_text("mine.csv, on new rows")
    expect(lab.output(2)).to_contain_text("Got mine.csv")
