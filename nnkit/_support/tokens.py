"""Cutting a text into words, for every text model and panel.

A stored model names its tokenizer here, so a change of rule needs a function of a new name.
"""

import re
import unicodedata
from collections.abc import Hashable
from functools import cache
from hashlib import blake2b

APOSTROPHES = "’‘‛ʼ′´`＇｀"
# Vowel signs and accents, which Python's \w leaves out. Beyond U+1F000 are none that matter.
MARKS = "".join(sign for sign in map(chr, range(0x1F000)) if unicodedata.category(sign)[0] == "M")
# Where no space says that a word ends, each character counts as one.
UNSPACED = (
    "\u3005-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Chinese and Japanese
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai and Lao, Burmese, Khmer
    "\u1950-\u1b7f\ua000-\ua48f\ua980-\ua9df"  # Tai to Balinese, Yi, Javanese
)
CHARACTER = rf"(?=\w)[{UNSPACED}][{MARKS}]*"
FIRST = rf"[^\W{UNSPACED}]"
NEXT = rf"(?:{FIRST}|[{MARKS}])"
LONG_WORD = rf"{FIRST}{NEXT}+|{CHARACTER}"
WORD = rf"{FIRST}{NEXT}*(?:'{FIRST}{NEXT}*)?|{CHARACTER}"
WORD_OR_STOP = rf"{WORD}|[!?.]"
LONGEST = 20_000  # characters of a text that is explained; Yelp allows 5,000


@cache
def _respelled(character: str) -> str:
    kind = unicodedata.category(character)
    if character in APOSTROPHES:
        return "'"
    if kind == "Cf":  # invisible, like a soft hyphen. Only the zero-width space parts words.
        return " " if character == "\u200b" else ""
    if kind in ("So", "No"):  # spelled out, the ™ of "Cola™" and the ½ of "3½" would join the word
        return character
    return unicodedata.normalize("NFKC", character)


def plain(text: str) -> str:
    """One spelling of what can be typed in several: apostrophes, accents, full-width letters."""
    if text.isascii():
        return text.replace("`", "'")
    return unicodedata.normalize("NFC", "".join(map(_respelled, text)))


def words(text: str) -> list[str]:
    """The lecture's words in a plain text: no punctuation, and none of one letter."""
    if text.isascii():  # the same rule, several times as quickly
        return re.findall(r"(?a)\w\w+", text)
    return re.findall(LONG_WORD, text)


def words_and_stops(text: str) -> list[str]:
    """All the words in a plain text, with "wasn't" and the "2" of "2 stars", and each ! ? and ."""
    if text.isascii():
        return re.findall(r"(?a)\w+(?:'\w+)?|[!?.]", text)
    return re.findall(WORD_OR_STOP, text)


def fingerprint(text: str) -> Hashable:
    """Equal for texts with the same bag of words, whatever their order, case and punctuation."""
    bag = " ".join(sorted(words(plain(text).lower())))
    return blake2b(bag.encode(), digest_size=16).digest()
