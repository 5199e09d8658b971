"""What was written or stored with an earlier release still works. `.ci/run` runs its notebooks."""

import inspect
import json
import pickle
import warnings
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import InconsistentVersionWarning

import nnkit
from nnkit.cli import notebooks

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/names.json"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def test_every_name_takes_the_arguments_that_it_took(release):
    for path, had in json.loads((release / "names.json").read_text()).items():
        name, _, key = path.rstrip("]").partition("[")
        thing = resolve_name(name)
        assert not key or key in thing, path
        if had is None:
            continue
        now = inspect.signature(thing).parameters
        required = [p for p in now.values() if p.default is p.empty and p.kind.name[:3] != "VAR"]
        assert len(required) <= had["required"], path
        for name, (place, kind, default) in had["shown"].items():
            assert name in now and now[name].kind.name == kind, (path, name)
            assert default is None or repr(now[name].default) == default, (path, name)
            assert kind != "POSITIONAL_OR_KEYWORD" or list(now)[place] == name, (path, name)


def test_every_panel_keeps_its_controls_their_values_and_its_members(release):
    for name, had in json.loads((release / "panels.json").read_text()).items():
        data = nnkit.datasets.points("moons") if "(" in name else ()
        panel = nnkit.widgets.PANELS[name.partition("(")[0]](*data)
        for key, values in had["controls"].items():
            if key not in ("epoch", "step", "round"):  # a scrubber ends where the run does
                for value in values:
                    nnkit.widgets.controls.check(key, panel.controls[key], value)
            assert key in panel.settings, name
        assert [member for member in had["members"] if not hasattr(panel, member)] == [], name


def test_pickled_models_open_answer_as_they_did_and_train_again(release):
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        kept = pickle.loads((release / "models.pickle").read_bytes())
    reviews = kept.pop("reviews", None)  # only the first release's file has them
    assert len(kept) >= 9 and (reviews is None or len(reviews.texts) == 2)
    for name, (model, X, expected) in kept.items():
        for copy in model, pickle.loads(pickle.dumps(model)):
            answer = getattr(copy, "predict_proba", getattr(copy, "predict", copy))
            np.testing.assert_allclose(answer(X), expected, atol=1e-6, err_msg=name)
    model, (X, y) = kept["words for labels"][0], nnkit.datasets.points("three", n=30)
    again = clone(model).fit(X, np.array(["a", "b", "c"])[y])
    assert again.history_["loss"] == pytest.approx(model.history_["loss"])


def test_the_notebooks_keep_their_file_names(release):
    assert {path.name for path in release.glob("*.ipynb")} <= {path.name for path in notebooks()}
