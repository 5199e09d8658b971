import pickle

import numpy as np
import pandas as pd
import pytest

from nnkit import Network, pretrained

pytestmark = pytest.mark.minilm
TEXTS = ["The soup was cold.", "", "We had lukewarm broth.", "My car broke down.", "好吃 🙂 naïve"]


def test_vectors_have_length_1_and_follow_the_meaning(encoder):
    V = encoder(TEXTS)
    assert V.shape == (5, 384) and np.allclose(np.linalg.norm(V, axis=1), 1)
    assert V[0] @ V[2] > V[0] @ V[3] + 0.1
    assert encoder([]).shape == (0, 384)


@pytest.mark.parametrize("form", [list, iter, np.array, lambda t: pd.Series(t, range(9, 4, -1))])
def test_a_text_has_one_vector_whatever_its_company(encoder, form):
    np.testing.assert_allclose(encoder(form(TEXTS)), [encoder([t])[0] for t in TEXTS], atol=1e-5)


@pytest.mark.parametrize("texts", ["one text", ["a", None], [np.nan], pd.DataFrame({"t": ["a"]})])
def test_what_is_no_list_of_texts_is_refused(encoder, texts):
    with pytest.raises(ValueError, match=r"pass \[text\]"):
        encoder(texts)


def test_a_text_is_read_to_its_end_or_refused(encoder):
    start = "the " * 253  # the tokenizer's own file would cut it at 128 tokens
    good, bad = encoder([f"{start}good", f"{start}bad"])
    assert abs(good - bad).max() > 1e-3
    with pytest.raises(ValueError, match="257 tokens.*Shorten it"):
        encoder(["fine", f"{start}very good"])


def test_the_neurons_are_those_of_our_network(encoder):
    layer, H = encoder.layers[1], encoder.embed(encoder.ids(TEXTS[0]))
    assert isinstance(layer.network, Network) and layer.network.sizes == [384, 1536, 384]
    seen = encoder.read(TEXTS, layers=[1, 6])
    hidden = layer.network.forward(layer.attend(H)).outputs[1][:, 1:]
    np.testing.assert_allclose(seen.neurons[1][0], hidden.mean(axis=0), atol=1e-5)
    np.testing.assert_allclose(seen.embeddings[0], H.mean(axis=0), atol=1e-5)
    assert list(seen.neurons) == [1, 6]
    with pytest.raises(ValueError, match="1 to 6"):
        encoder.read(TEXTS, layers=[0])


def test_a_removed_neuron_is_unheard_in_the_copy_alone(encoder):
    before, changed = encoder.read(TEXTS), encoder.without([(3, 7), (3, 9)])
    assert np.flatnonzero(~changed.layers[3].network.weights[1][:, 1:].any(axis=0)).tolist() == [
        7,
        9,
    ]
    after = changed.read(TEXTS)
    assert np.array_equal(after.neurons[2], before.neurons[2])
    assert not np.allclose(after.neurons[4], before.neurons[4], atol=1e-5)
    assert np.array_equal(encoder(TEXTS), before.vectors)
    for wrong in [(0, 1), (1, 1536), (1, 0.5)]:
        with pytest.raises(ValueError, match="layer 1 to 6"):
            encoder.without([wrong])


def test_the_untrained_one_keeps_nothing_but_the_shapes(encoder):
    blank, again, other = (pretrained.encoder(untrained=seed) for seed in (0, 0, 1))
    assert np.array_equal(blank(TEXTS), again(TEXTS))
    assert abs((blank(TEXTS) * other(TEXTS)).sum(axis=1)).max() < 0.3
    for part in (blank, *blank.layers.values()):
        for name, W in part.W.items():
            assert (W == [0, 1]).all() if "Norm" in name else 0.018 < W.std() < 0.022, name
    assert not blank.layers[6].network.weights[0][:, 0].any()


def test_a_long_reading_is_kept_for_the_same_weights_and_texts_only(encoder, monkeypatch):
    texts, fresh = [str(n) for n in range(100)], []
    first = encoder.read(texts, [6])
    monkeypatch.setattr(pretrained.Encoder, "_read", lambda *_: fresh.append(1))
    assert np.array_equal(encoder.read(texts, [6]).neurons[6], first.neurons[6]) and not fresh
    encoder.read(texts[::-1], [6])
    encoder.read(texts, [5])
    encoder.without([(1, 1)]).read(texts, [6])
    assert len(fresh) == 3


def test_it_pickles(encoder):
    assert np.array_equal(pickle.loads(pickle.dumps(encoder))(TEXTS), encoder(TEXTS))


def test_the_tokens_are_berts(encoder):
    tokens = [encoder.tokenizer.id_to_token(k) for k in encoder.ids("Naïve DUMPLINGS, 🙂")]
    assert tokens == ["[CLS]", "naive", "dump", "##lings", ",", "[UNK]", "[SEP]"]
