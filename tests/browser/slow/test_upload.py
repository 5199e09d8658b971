"""The upload button, through all that a student may do while a file is on its way."""

from hashlib import sha256

import numpy as np
import pytest
from playwright.sync_api import expect

BUTTON = "import nnkit\nupload = nnkit.widgets.upload('mine')\nupload"
READ = """from hashlib import sha256
print('read', upload.path and sha256(upload.path.read_bytes()).hexdigest())"""
LOSE_ONE = """from itertools import count
heard = count()
upload.button.on_msg(upload._receive, remove=True)
upload.button.on_msg(lambda *message: next(heard) == 2 or upload._receive(*message))"""
# Holds back the reading of all but a file's first piece, until `release()`.
HOLD = """() => {
    const held = new Promise(done => { window.release = done }), slice = File.prototype.slice;
    File.prototype.slice = function (from, to) {
        const piece = slice.call(this, from, to);
        return from ? { arrayBuffer: () => held.then(() => piece.arrayBuffer()) } : piece;
    };
}"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "<b>mine.csv"
    path.write_bytes(np.random.default_rng(0).bytes(7 * 10**6))
    return path


def begin(lab, *cells):
    lab.open(BUTTON, READ, *cells)
    lab.run_all()
    expect(lab.output(1)).to_have_text("read None")
    lab.settle()


def choose(lab, path):
    with lab.page.expect_file_chooser() as chooser:
        lab.page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(path)


def choose_and_hold(lab, path):
    lab.page.evaluate(HOLD)
    choose(lab, path)
    expect(lab.output(0)).to_contain_text(f"Sending {path.name}: 29%")


def arrives(lab, path):
    expect(lab.output(0)).to_contain_text(f"Got {path.name}")
    lab.run(1)
    expect(lab.output(1)).to_have_text(f"read {sha256(path.read_bytes()).hexdigest()}")


def stops(lab, words):
    lab.run(1)
    expect(lab.output(1)).to_contain_text(f"ValueError: {words}")
    assert len(lab.output(1).inner_text().strip().splitlines()) == 1


def forget(lab):
    lab.page.get_by_role("button", name="Forget it").click()
    expect(lab.output(0)).to_contain_text("No file is chosen")


def test_it_finishes_though_its_cell_and_then_all_are_run_again(lab, file):
    begin(lab)
    choose_and_hold(lab, file)
    lab.run(0)
    lab.run_all()
    stops(lab, f"{file.name} is still on its way")
    lab.page.evaluate("release()")
    arrives(lab, file)


def test_a_refused_file_stops_later_cells_until_it_is_forgotten(lab, file, tmp_path):
    begin(lab, "upload._folder.cleanup()")
    choose(lab, file)
    expect(lab.output(0)).to_contain_text(f"{file.name} could not be kept")
    stops(lab, f"{file.name} could not be kept (No such file or directory). Give its path")
    forget(lab)
    lab.run(1)
    expect(lab.output(1)).to_have_text("read None")


def test_too_large_a_file_does_not_leave_the_one_before_in_its_place(lab, tmp_path):
    begin(lab)
    (tmp_path / "empty.csv").touch()
    choose(lab, tmp_path / "empty.csv")
    arrives(lab, tmp_path / "empty.csv")
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(201 * 10**6)
    choose(lab, tmp_path / "huge.csv")
    expect(lab.output(0)).to_contain_text("huge.csv is over 200 MB")
    stops(lab, "huge.csv is over 200 MB. Give its path")


def test_forgetting_or_choosing_another_ends_a_transfer(lab, file, tmp_path):
    begin(lab)
    choose_and_hold(lab, file)
    forget(lab)
    lab.page.evaluate("release()")
    lab.settle()
    expect(lab.output(0)).to_contain_text("No file is chosen")
    choose_and_hold(lab, file)
    (tmp_path / "other.csv").write_text("a,b")
    choose(lab, tmp_path / "other.csv")
    lab.page.evaluate("release()")
    lab.settle()
    arrives(lab, tmp_path / "other.csv")


def test_a_reload_asks_for_half_a_file_again_and_keeps_a_whole_one(lab, file):
    begin(lab)
    choose_and_hold(lab, file)
    lab.command("docmanager:save")
    lab.load()
    expect(lab.output(0)).to_contain_text(f"Only a part of {file.name} arrived. Choose it again")
    stops(lab, f"Only a part of {file.name}")
    choose(lab, file)
    arrives(lab, file)
    lab.command("docmanager:save")
    lab.load()
    arrives(lab, file)


def test_a_lost_piece_is_sent_again(lab, file):
    begin(lab, LOSE_ONE)
    choose(lab, file)
    arrives(lab, file)


@pytest.mark.parametrize("how", ["restart", "shutdown", "crash"])
def test_it_says_that_the_file_went_with_the_kernel(lab, file, how):
    begin(lab, "import os\nif upload.path: os._exit(1)")
    choose(lab, file)
    arrives(lab, file)
    if how == "restart":
        lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    elif how == "shutdown":
        lab.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    else:
        lab.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 2")
        lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    expect(lab.output(0)).to_contain_text("file is gone. Run this cell again")
    expect(
        lab.page.get_by_role("button", name="Choose a file", include_hidden=True)
    ).to_be_disabled()
