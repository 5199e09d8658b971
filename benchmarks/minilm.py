"""MiniLM in NumPy beside onnxruntime, and notebook 13. They need `.[pretrained]` and the model."""

from functools import partial
from statistics import median
from tempfile import TemporaryDirectory

import nbformat
import numpy as np

from nnkit import datasets, pretrained

from .browser import notebook
from .notebooks import ROOT, measure
from .timing import comparison, duration, race

COLUMNS = ["Notebook 13, on two threads", "Measured", "Beside it", "Must"]
LESSON, PEER = (next(ROOT.glob(f"notebooks/{n}_*.ipynb")) for n in (13, 12))


def against_peers():
    import onnxruntime
    from huggingface_hub import hf_hub_download

    from tests.pretrained.slow.test_onnx import EXPORT, REVISION

    encoder, options = pretrained.encoder(), onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    path = hf_hub_download(EXPORT, "onnx/model.onnx", revision=REVISION)
    session = onnxruntime.InferenceSession(path, options)
    texts = [" ".join(t.split()[:11]) for t in datasets.read_reviews(datasets.SAMPLE).texts]

    def theirs():
        ids, means = [encoder.ids(text) for text in texts], np.empty((len(texts), 384))
        for length in {*map(len, ids)}:
            rows = [row for row, own in enumerate(ids) if len(own) == length]
            batch = np.array([ids[row] for row in rows])
            given = {"input_ids": batch, "attention_mask": 0 * batch + 1}
            means[rows] = session.run(None, given | {"token_type_ids": 0 * batch})[0].mean(axis=1)
        return means / np.linalg.norm(means, axis=1, keepdims=True)

    ours, peer = race([partial(encoder, texts), theirs], 3)
    gap = f"vectors within {abs(encoder(texts) - theirs()).max():.0e}"
    yield comparison(
        f"MiniLM, {len(texts)} sentences (median of 3)", ours, "onnxruntime", peer, gap
    )


def _row(name, value, peer, limit, form):
    verdict = f"{form(limit)} {'met' if value <= limit else 'missed'}"
    return [name, form(value), f"{value / peer[1]:.1f}× {peer[0]}", verdict]


def lesson():
    threads = {"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"}
    runs = []
    for _ in range(3):
        with TemporaryDirectory() as cache:
            runs.append([measure(path, cache, **threads) for path in (LESSON, LESSON, PEER)])
    first, second, peer = np.median(runs, axis=0)
    yield _row("First run (median of 3)", first[0], ("notebook 12", peer[0]), 90, duration)
    yield _row("Second run (median of 3)", second[0], ("notebook 12", peer[0]), 20, duration)
    peak = np.max(runs, axis=(0, 1))[1]
    yield _row("Peak memory", peak, ("notebook 12", peer[1]), 1000, "{:.0f} MB".format)

    cells = [c.source for c in nbformat.read(LESSON, 4).cells if c.cell_type == "code"]
    until = next(k for k, cell in enumerate(cells) if "widgets.sentence" in cell)
    with notebook("\n".join(cells[: until + 1]), "nnkit.widgets.walk()") as lab:
        ours, theirs = (median(_typing(lab, panel)) for panel in (0, 1))
    yield _row("A typed letter, in Chromium (median of 15)", ours, ("walk", theirs), 0.2, duration)


def _typing(lab, panel):
    lab.panels.nth(panel).locator("input[type=text], textarea").first.click()
    lab.page.keyboard.press("End")
    for letter in " We will return":
        lab.settle()
        lab.page.evaluate("shown.length = 0")
        lab.page.keyboard.press(letter)
        lab.page.wait_for_function("shown.length", polling=100)
        yield lab.page.evaluate("shown[0] - pressed") / 1000
