"""Texts with their labels, and a fair part of them when there are too many."""

import heapq
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

from .._support.arrays import Array
from .oddities import TOTALS, twins

MOST_BYTES = 1_000_000_000  # over a million Yelp reviews
TOO_MUCH = "Read a part, as with limit=45_000."
STARS = {1, 2, 3, 4, 5}
ESCAPES = re.compile(r'(?:\\(?:["\\/nrt]|u[0-9a-fA-F]{4}))+')


class Row(NamedTuple):
    place: int  # in the file
    text: str
    label: Any
    spills: bool  # into unnamed columns


@dataclass(frozen=True, repr=False, eq=False)
class Reviews:
    """Texts, a label for each, and the file's `columns` that held them: (text, label)."""

    texts: list[str]
    labels: Array
    columns: tuple[str | int, str | int] | None = None

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: Array) -> "Reviews":
        """The reviews with these indices."""
        return Reviews([self.texts[row] for row in rows], self.labels[rows], self.columns)

    def __repr__(self) -> str:
        return f"<{len(self):,} reviews>"


def unescaped(texts: list[str]) -> list[str]:
    """With the literal \\n, \\" and \\u00e9 of Zhang's files undone."""
    return [ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text) for text in texts]


def grouped(labels: Any) -> bool:
    """Whether the label changes at most half as often as it would if the rows were shuffled."""
    expected = len(labels) - sum(count**2 for count in Counter(labels).values()) / len(labels)
    return 0 < sum(one != other for one, other in pairwise(labels)) <= expected / 2


def fair_part(rows: Iterator[Row], limit: int | None, notes: list[str]) -> tuple[list[Row], set]:
    """The rows that are reviews, `limit` at most, and every label of the file."""
    gaps: list[int] = []
    kept, labels = _first_or_drawn(_complete(rows, limit, gaps), limit, notes)
    if not kept:
        raise ValueError("it is empty of texts with labels. Name them with text= and label=.")
    if gaps := [place for place in gaps if len(kept) != limit or place < kept[-1].place]:
        notes.append(
            f"left out {len(gaps):,} row(s) without a text or a label, from row {gaps[0]}."
        )
    if cut := [row.place for row in kept if row.spills]:
        notes.append(
            f"{len(cut):,} row(s) spill into unnamed columns and are cut, from row {cut[0]}."
        )
    *others, last = kept
    if others and TOTALS.fullmatch(last.text) and all(row.label != last.label for row in others):
        notes.append(f"left out 1 row of totals, row {kept.pop().place}.")
    notes += twins(dict.fromkeys(row.label for row in kept))
    return kept, labels


def _complete(rows: Iterator[Row], limit: int | None, gaps: list[int]) -> Iterator[Row]:
    size = 0
    for count, row in enumerate(rows):
        size += len(row.text) if count < (limit or 0) else 0
        if size > MOST_BYTES:
            raise ValueError(f"its texts run to over {MOST_BYTES // 10**6:,} MB. {TOO_MUCH}")
        if row.text and row.label is not None:
            yield row
        else:
            gaps.append(row.place)


def _first_or_drawn(rows: Iterator[Row], limit: int | None, notes: list[str]) -> tuple[list, set]:
    """The first rows or, if those are grouped by label or lack one, a seeded sample."""
    ahead = list(islice(rows, limit and max(limit, 1000)))
    first, labels = ahead[:limit], [row.label for row in ahead]
    mixed = len(labels) < 20 or not grouped(labels)
    # Where all five ratings are there, no other can come, and Yelp's file has gigabytes to go.
    if len(first) != limit or (mixed and set(labels) == STARS):
        return first, set(labels)
    firsts: dict[Any, int] = {}
    draw = random.Random(0).random

    def rank(row: Row) -> float:
        """Each label's first row comes before all draws, so that even the rarest keeps one."""
        return -1 if firsts.setdefault(row.label, row.place) == row.place else draw()

    drawn = sorted(heapq.nsmallest(limit, chain(ahead, rows), key=rank))
    lacking = len(set(labels[:limit])) < len(firsts) < limit
    if drawn == first or (mixed and not lacking):
        return first, set(firsts)
    notes.append(f"it is grouped by label, so {limit:,} rows are drawn from all over it.")
    return drawn, set(firsts)
