"""Explaining a model that is only a function, by leaving words out."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from .._support import tokens
from .conversion import inputs


def occlusion(predict: Callable[[list[str]], Any], text: str) -> pd.Series | pd.DataFrame:
    """A row for each word, in order: what `predict([text])` loses without that one word.

    If `predict` gives several numbers for a text, each has a column. The rows need not add up to
    anything, since words act together.
    """
    if not isinstance(text, str) or len(text) > tokens.LONGEST:
        raise ValueError(f"text must be one string, of up to {tokens.LONGEST:,} characters.")
    spelled = re.sub(f"[{tokens.APOSTROPHES}]", "'", text)
    spans = [word.span() for word in re.finditer(tokens.WORD, spelled)]
    shorter = [f"{text[:a].rstrip(' ')} {text[b:].lstrip(' ')}".strip(" ") for a, b in spans]
    said = predict([text, *shorter])
    try:
        P = inputs(None, said).reshape(len(spans) + 1, *np.shape(said)[1:2])
    except ValueError:
        raise ValueError(
            "predict must give finite numbers for each text, as predict_proba does."
        ) from None
    words, lost = [text[a:b] for a, b in spans], P[0] - P[1:]
    if lost.ndim == 1:
        return pd.Series(lost, words)
    return pd.DataFrame(lost, words, getattr(said, "columns", None))
