import json

import numpy as np
import pytest

from nnkit import SoftmaxRegression, interpret, widgets

pytestmark = pytest.mark.minilm


@pytest.fixture(scope="module")
def parts(encoder, sample):
    texts = [text[:40] for text in sample.texts[:99]]
    seen = encoder.read(texts)
    coder = interpret.SparseAutoencoder(16, 4, 0, epochs=2).fit(seen.vectors)
    rater = SoftmaxRegression(30).fit(seen.vectors, sample.labels[:99])
    return encoder, seen, coder, rater, lambda strengths: f"$text^ {strengths.argmax()}$"


@pytest.fixture
def panel(parts):
    return widgets.sentence(*parts)


def labels(panel, side):
    return [text.get_text().strip() for text in panel.figure.axes[side].texts]


def says(panel, v):
    rating = panel.rater.predict_proba(v) @ panel.rater.classes_
    return panel.error is None and f"is <b>{rating[0]:.2f}</b>" in panel.caption.value


def test_it_lists_the_strongest_with_their_own_words(panel, parts):
    encoder, seen, coder, *_ = parts
    now = encoder.read([panel.settings["sentence"]])
    j = coder.transform(now.vectors).argmax()
    assert labels(panel, 1)[0] == rf"#{j}: \$text^ {coder.transform(seen.vectors)[:, j].argmax()}\$"
    above = {
        l: (now.neurons[l][0] - Z.mean(axis=0)) / Z.std(axis=0) for l, Z in seen.neurons.items()
    }
    l = max(above, key=lambda l: above[l].max())
    j = above[l].argmax()
    assert labels(panel, 0)[0] == rf"layer {l}, #{j}: \$text^ {seen.neurons[l][:, j].argmax()}\$"
    assert says(panel, now.vectors) and "Removal" not in panel.caption.value


def test_a_click_removes_a_feature_and_another_puts_it_back(panel):
    v, before = panel.model([panel.settings["sentence"]]), panel.caption.value
    f = panel.coder.transform(v)[0]
    panel._session.touch("features", 0)
    assert says(panel, v - f.max() * panel.coder.components_[f.argmax()])
    assert not says(panel, v) and labels(panel, 1)[0].startswith("✗")
    panel._session.touch("features", 0)
    assert panel.caption.value == before


def test_neurons_are_removed_inside_the_network(panel):
    for k in range(4):
        panel._session.touch("neurons", k)
    out = np.array(panel.settings["neurons"].replace(",", "").split(), int).reshape(4, 2)
    assert {label.split(":")[0] for label in labels(panel, 0)} == {
        f"✗ layer {l}, #{j}" for l, j in out
    }
    texts = [panel.settings["sentence"]]
    assert says(panel, panel.model.without(out)(texts)) and not says(panel, panel.model(texts))


@pytest.mark.parametrize("move", [{"width": 64}, {"seed": 1}, {"learning_rate": 0.008}])
def test_a_slider_trains_a_copy_and_forgets_the_removed_features(panel, parts, move):
    panel._session.touch("features", 0)
    panel.set(**move)
    settings = {name.replace("seed", "random_state"): value for name, value in move.items()}
    twin = interpret.SparseAutoencoder(16, 4, 0, epochs=2).set_params(**settings)
    F = twin.fit_transform(parts[1].vectors)
    j = twin.transform(panel.model([panel.settings["sentence"]])).argmax()
    assert labels(panel, 1)[0] == rf"#{j}: \$text^ {F[:, j].argmax()}\$"
    assert panel.settings["features"] == "" and parts[2].get_params() != twin.get_params()


def test_it_goes_on_after_bad_input(panel):
    for wrong, message in [
        ({"neurons": "7 1"}, "layer 1 to 6"),
        ({"sentence": "<b> " * 99}, "256"),
    ]:
        panel.set(**wrong)
        assert message in panel.caption.value and "<b>" not in panel.caption.value
    for text in ["", "<script> $x^$ 🙂 汉字"]:
        panel.set(sentence=text)
        assert says(panel, panel.model([text])) and json.loads(panel._view.scene)["frames"]
        assert ("no token" in panel.caption.value) == bool(text)


def test_it_counts_the_dead_features(panel):
    panel.set(width=512)
    dead = np.sum(panel.coder.transform(panel.seen.vectors).max(axis=0) == 0)
    assert dead > 100 and f"lit: {dead}." in panel.caption.value


def test_each_prompt_has_its_text(panel):
    assert all(prompt.html and prompt.answer for prompt in panel.prompts()._session.prompts)
    assert len(widgets.state.lesson_texts("Sentence")) == len(panel.starts)
