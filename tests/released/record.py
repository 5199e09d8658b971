"""Write down what a release promises, for test_released.py to hold every later one to.

That is its stored models, and whatever its docs and notebooks show.

With that release on the path: python tests/released/record.py CHECKOUT tests/released/COMMIT
"""

import inspect
import json
import pickle
import re
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import ipywidgets
import nbformat
import numpy as np

import nnkit


def passages(checkout):
    """The code in each section of the users' docs, and in each cell of the notebooks."""
    pages = {checkout / "README.md", *checkout.glob("docs/*.md")}
    pages -= {checkout / "docs" / "architecture.md"}
    prose = [part for page in pages for part in page.read_text("utf-8").split("\n## ")]
    code = []
    for lesson in checkout.glob("notebooks/*.ipynb"):
        for cell in nbformat.read(lesson, 4).cells:
            (code if cell.cell_type == "code" else prose).append(cell.source)
    return code + ["\n".join(re.findall("```.*?```|`.*?`", text, re.DOTALL)) for text in prose]


def having(pattern, shown):
    return [passage for passage in shown if re.search(pattern, passage)]


def signature(thing, uses):
    """How many arguments it needs, and [place, kind, default] of each that its uses name."""
    if not callable(thing) or (inspect.isclass(thing) and issubclass(thing, Exception)):
        return None
    required, named = 0, {}
    for place, p in enumerate(inspect.signature(thing).parameters.values()):
        default = None if p.default is p.empty else repr(p.default)
        required += default is None and not p.kind.name.startswith("VAR")
        # As a keyword, or in a doc's quoted name or signature. A variable's name is no promise.
        pattern = rf"\b{p.name}=|`{p.name}`|`[\w.]+\([^`\n]*\b{p.name}\b"
        if p.name != "self" and having(pattern, uses):
            named[p.name] = [place, p.kind.name, default]
    return {"required": required, "shown": named}


def uses_of_member(name, owner, shown):
    """A bare `name` counts only beside its class: an exercise's `hint` is not a panel's."""
    beside = having(f"(?i){owner}", shown)
    return having(rf"\.{name}\b", shown) + having(rf"`{name}\b", beside)


def describe(path, thing, uses, shown):
    yield path, signature(thing, uses)
    if isinstance(thing, dict):
        yield from ((f"{path}[{key}]", None) for key in thing)
    ours = [c for c in getattr(thing, "__mro__", ()) if c.__module__.startswith("nnkit")]
    for name in sorted({name for parent in ours for name in vars(parent) if name[0] != "_"}):
        if calls := uses_of_member(name, thing.__name__, shown):
            yield f"{path}.{name}", signature(getattr(thing, name), calls)


def names(shown):
    """Every name that is shown with its module, or quoted alone if a package exports it."""
    found = {}
    walked = [module.name for module in walk_packages(nnkit.__path__, "nnkit.")]
    for path in ["nnkit", *(path for path in walked if "._" not in path)]:
        module, last = import_module(path), path.rpartition(".")[2]
        for name in getattr(module, "__all__", None) or vars(module):
            pattern = rf"\b{last}\.{name}\b|{path} import .*\b{name}\b"
            if hasattr(module, "__path__"):
                pattern += rf"|`{name}\b"
            thing = getattr(module, name)
            if name[0] != "_" and not inspect.ismodule(thing) and having(pattern, shown):
                uses = having(rf"\b{name}\b", shown)
                found |= describe(f"{path}:{name}", thing, uses, shown)
    return found


def offered(control):
    """A menu's options, or a slider's ends."""
    if hasattr(control, "options"):
        return [option[1] if isinstance(option, tuple) else option for option in control.options]
    if isinstance(control, ipywidgets.FloatLogSlider):
        return [float(f"{10**end:.6g}") for end in (control.min, control.max)]
    return [control.min, control.max] if hasattr(control, "min") else [control.value]


def panels(shown):
    made = {name: make() for name, make in nnkit.widgets.PANELS.items()}
    made["playground(X, y)"] = nnkit.widgets.playground(*nnkit.datasets.points("moons"))
    # Only some panels have these, or they are not in the class, so names() misses them.
    members = ["controls", "caption", "error", "model", "train", "test"]
    members += ["play", "pause", "step", "reset"]
    members = [member for member in members if uses_of_member(member, "panel", shown)]
    return {
        name: {
            "controls": {key: offered(control) for key, control in panel.controls.items()},
            "members": [member for member in members if hasattr(panel, member)],
        }
        for name, panel in made.items()
    }


def models():
    """Each as (model, inputs, outputs)."""
    X, y = nnkit.datasets.points("three", n=30)
    words, prelu = np.array(["a", "b", "c"])[y], nnkit.ACTIVATIONS["prelu"].with_alpha(0.5)
    sample = nnkit.datasets.read_reviews(nnkit.datasets.SAMPLE).take(np.arange(40))
    quick = {"epochs": 20, "random_state": 0}
    two = nnkit.NetworkClassifier((3,), nnkit.ACTIVATIONS["tanh"], **quick).fit(X, y == 0)
    fitted = {
        "two classes": (two, X),
        "words for labels": (nnkit.NetworkClassifier((3, 2), prelu, **quick).fit(X, words), X),
        "regressor": (nnkit.NetworkRegressor(2, optimizer="adam", **quick).fit(X, X), X),
        "softmax": (nnkit.SoftmaxRegression().fit(X, words), X),
        "network": (nnkit.Network.random([2, 3, 2], "elu", "softmax"), X),
        "circuit": (nnkit.boolean.compile_formula("a xor b"), np.sign(X)),
        "rule": (nnkit.interpret.extract_rule(two, X), X),
        "linear text": (nnkit.text.linear_model().fit(sample.texts, sample.labels), sample.texts),
        "text": (nnkit.text.network_model(True).fit(sample.texts, sample.labels), sample.texts),
    }
    if hasattr(nnkit.text, "two_neuron_model"):
        walker = nnkit.text.two_neuron_model().fit(sample.texts, sample.labels)
        fitted["two neurons"] = walker, sample.texts
    return {
        name: (m, np.array(A[:5]).tolist(), answer(m, A[:5])) for name, (m, A) in fitted.items()
    }


def answer(model, X):
    return getattr(model, "predict_proba", getattr(model, "predict", model))(X).tolist()


def code_alone(path):
    cells = [c for c in nbformat.read(path, 4).cells if c.cell_type == "code"]
    cells = [nbformat.v4.new_code_cell(cell.source, id=str(i)) for i, cell in enumerate(cells)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


if __name__ == "__main__":
    checkout, folder = map(Path, sys.argv[1:])
    folder.mkdir(exist_ok=True)
    shown = passages(checkout)
    for name, entries in {"names": names(shown), "panels": panels(shown)}.items():
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    (folder / "models.pickle").write_bytes(pickle.dumps(models()))
    for lesson in (checkout / "notebooks").glob("*.ipynb"):
        nbformat.write(code_alone(lesson), folder / lesson.name)
