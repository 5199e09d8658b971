"""Our forward pass beside onnxruntime's, on another export of the model, which it downloads."""

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

EXPORT, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"


def test_every_vector_agrees_with_onnxruntime(encoder, sample):
    texts = [*sample.texts[:200], "", "好吃 🙂 Naïve [MASK]", "very good " * 127]
    ids = [encoder.ids(text) for text in texts]
    padded = np.array([own + [0] * (256 - len(own)) for own in ids])
    session = onnxruntime.InferenceSession(
        hf_hub_download(EXPORT, "onnx/model.onnx", revision=REVISION)
    )
    theirs = []
    for batch in np.array_split(padded, 20):  # padded and masked, as the model's card has it
        mask = 1 * (batch > 0)
        given = {"input_ids": batch, "attention_mask": mask, "token_type_ids": 0 * batch}
        total = (session.run(None, given)[0] * mask[:, :, None]).sum(axis=1)
        theirs += list(total / np.linalg.norm(total, axis=1, keepdims=True))
    gap = abs(encoder(texts) - theirs).max()
    print(f"largest difference: {gap:.1e}")
    assert gap < 5e-6 and abs(encoder.without([(6, 133)])(texts[:9]) - theirs[:9]).max() > 5e-5
