"""What a fitted model has learnt, as numbers. `nnkit.plots` draws them."""

from .words import WordShares, top_words, word_shares

__all__ = ["WordShares", "top_words", "word_shares"]
