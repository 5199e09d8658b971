"""Models that are only a function, or only a layer's outputs."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from nnkit import Network, interpret
from nnkit.datasets import points

WORTH = {"good": 2.0, "bad": -3.0}


def worth(texts):
    return [sum(WORTH.get(word.strip(".,!").lower(), 0) for word in t.split()) for t in texts]


def test_each_place_of_a_word_has_its_row_and_its_sign():
    lost = interpret.occlusion(worth, "Good soup, bad pie, good tea!")
    assert list(lost.index) == ["Good", "soup", "bad", "pie", "good", "tea"]
    assert list(lost) == [2, 0, -3, 0, 2, 0]


@pytest.mark.parametrize(
    "text, shorter",
    [
        ("It wasn’t $5!", ["wasn’t $5!", "It $5!", "It wasn’t $ !"]),
        ("好吃", ["吃", "好"]),
        ("बहुत अच्छा", ["अच्छा", "बहुत"]),
        ("a\nb", ["\nb", "a\n"]),
        ("?!", []),
        ("", []),
    ],
)
def test_one_call_gets_the_text_as_typed_and_without_each_word(text, shorter):
    calls = []
    lost = interpret.occlusion(lambda texts: calls.append(texts) or np.zeros(len(texts)), text)
    assert calls == [[text, *shorter]] and len(lost) == len(shorter)


def test_several_outputs_have_a_column_each(linear):
    lost = interpret.occlusion(linear.predict_proba, "rude staff")
    whole, rest = linear.predict_proba(["rude staff", "staff"])
    np.testing.assert_allclose(lost.loc["rude"], whole - rest)
    named = interpret.occlusion(lambda texts: pd.DataFrame({"stars": worth(texts)}), "bad")
    assert named.to_dict() == {"stars": {"bad": -3}}


@pytest.mark.parametrize("kind", [bool, np.uint8])
def test_answers_that_cannot_be_negative_can_still_be_gained(kind):
    lost = interpret.occlusion(lambda texts: np.array(["not" not in t for t in texts], kind), "not")
    assert lost["not"] == -1


@pytest.mark.parametrize(
    "predict, text, message",
    [
        (lambda texts: ["good"] * len(texts), "a b", "predict_proba"),
        (lambda texts: 1.0, "a b", "for each text"),
        (lambda texts: [1.0], "a b", "for each text"),
        (worth, ["a b"], "one string"),
        (worth, "a " * 10_001, "20,000 characters"),
    ],
)
def test_occlusion_names_the_remedy(predict, text, message):
    with pytest.raises(ValueError, match=message):
        interpret.occlusion(predict, text)


X, y = points("circle")
NET = Network.random([2, 16, 1], scale=2)
H = interpret.hidden_outputs(NET, X)


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, pd.DataFrame, sparse.csr_array])
def test_a_probe_on_plain_outputs_is_the_probe_on_their_layer(form):
    assert interpret.probe(None, form(H), y) == interpret.probe(NET, X, y) > 0.9
    assert interpret.probe(None, form(X), y) < 0.7


def test_a_probe_minds_neither_offsets_nor_half_precision():
    assert interpret.probe(None, H + 1000, y) == pytest.approx(
        interpret.probe(None, H, y), abs=0.01
    )
    assert interpret.probe(None, (1000 * H).astype(np.float16), y) > 0.9


def test_a_smaller_c_helps_a_probe_on_many_weak_neurons():
    rng = np.random.default_rng(0)
    labels = np.arange(600) % 2
    wide = rng.normal(size=(600, 300)) + 0.15 * labels[:, None]
    assert interpret.probe(None, wide, labels, C=0.001) > interpret.probe(None, wide, labels) + 0.02


@pytest.mark.parametrize("outputs, layer", [(H, 1), (H[:, 0], None)])
def test_plain_outputs_must_be_one_layer(outputs, layer):
    with pytest.raises(ValueError, match="rows of examples"):
        interpret.probe(None, outputs, y, layer)
