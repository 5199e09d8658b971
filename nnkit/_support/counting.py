"""Counting terms in little memory.

40,000 reviews hold a million different pairs of words. scikit-learn would keep each as a Python
string until the end, although nine in ten are too rare to be used.
"""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from .arrays import Array, Matrix, give_back
from .checks import briefly

AT_ONCE = 1000  # texts
POOL = pa.system_memory_pool()  # pyarrow's own would keep what it frees


def _block(texts: list[list[str]], dtype: Any) -> tuple[Matrix, Any]:
    """The counts of a few texts, and the terms of its columns."""
    lists = pa.array(texts, pa.list_(pa.string()), memory_pool=POOL)
    coded = pc.dictionary_encode(lists.values, memory_pool=POOL)
    parts = np.ones(len(coded), dtype), np.array(coded.indices), np.array(lists.offsets)
    block = sparse.csr_matrix(parts, (len(texts), len(coded.dictionary)))
    block.sum_duplicates()
    return block.copy(), pa.concat_arrays([coded.dictionary], POOL)  # without their spare room


@briefly()
def count(
    texts: Iterable[list[str]], wanted: Callable[[Array, int], Array], dtype: Any
) -> tuple[Matrix, list[str]]:
    """A row for each list of terms, a column for each term, and those terms in sorted order.

    `wanted` gets the number of texts that hold each term, and of all texts. It returns a mask.
    """
    texts = iter(texts)
    blocks: list[Matrix] = []
    names: list[Any] = []
    while some := list(islice(texts, AT_ONCE)):
        block, terms = _block(some, dtype)
        blocks.append(block)
        names.append(terms)
    give_back()
    every = pa.chunked_array(names, pa.string())
    ranks = pc.rank(every, tiebreaker="dense", memory_pool=POOL).to_numpy().astype(np.int32)
    give_back()
    codes = np.split(ranks, np.cumsum([len(terms) for terms in names]))
    holders = np.zeros(ranks.max(initial=0) + 1, np.int32)
    for block, code in zip(blocks, codes):
        holders[code] += np.bincount(block.indices, minlength=len(code))
    kept = wanted(holders, sum(block.shape[0] for block in blocks)) & (holders > 0)
    if not kept.any():
        raise ValueError(
            "No word occurs in enough of these texts. Lower min_df, the number of texts that a "
            "word needs, or check that this is the column of the texts."
        )
    column, words = kept.cumsum(dtype=np.int32) - 1, np.empty(kept.sum(), object)
    for k, code in enumerate(codes[:-1]):
        used = np.flatnonzero(kept[code])
        block, places = blocks[k][:, used], column[code[used]]
        words[places] = names[k].take(used).to_numpy(zero_copy_only=False)
        parts = block.data, places[block.indices], block.indptr
        blocks[k] = sparse.csr_matrix(parts, (block.shape[0], len(words))).sorted_indices()
    del every, names
    give_back()
    return sparse.vstack(blocks, "csr"), words.tolist()
