"""A panel as plain data: where it stands, and where its prompts begin."""

import json
import re
from collections.abc import Mapping
from html import escape
from typing import Any, NamedTuple

import mistune

from .._support import notebooks

Settings = dict[str, Any]


class State(NamedTuple):
    """The settings and the time on show, where None is the end of the run.

    If settings were changed in mid-run, `earlier` has the states in which that was done.
    """

    settings: Settings
    time: int | None = None
    earlier: tuple["State", ...] = ()


class Prompt(NamedTuple):
    """What to try and what one should then have seen, both as HTML, and where it starts."""

    html: str
    start: Settings
    answer: str = ""

    @staticmethod
    def of(given: Settings | tuple[Any, ...]) -> "Prompt":
        text, start, *answer = given if isinstance(given, tuple) else ("", given)
        if not isinstance(start, Mapping):
            raise TypeError('A prompt needs a dict of settings, as in ("Raise k.", {"k": 1}).')
        return Prompt(escape(text), dict(start), *map(escape, answer))


def _items(markdown: str) -> list[str]:
    lines = re.findall(r"^\d\. (.*)", markdown, re.MULTILINE)
    return [str(mistune.html(line)) for line in lines]


def lesson_texts(panel: str) -> dict[int, tuple[str, str]]:
    """The HTML of a lesson's prompts, each with its answer.

    They are the numbered lines of the cell tagged `prompts:Panel`, and of the next fold of answers.
    """
    tag = f"prompts:{panel}"
    for path in notebooks():
        if f'"{tag}"'.encode() not in path.read_bytes():
            continue
        cells = json.loads(path.read_bytes())["cells"]
        at = [tag in cell["metadata"].get("tags", []) for cell in cells].index(True)
        rest = "\n".join("".join(cell["source"]) for cell in cells[at:])
        questions, _, rest = rest.partition("What you should have seen</summary>")
        answers = rest.partition("</details>")[0]
        return dict(enumerate(zip(_items(questions), _items(answers))))
    return {}


def as_recorded(text: str) -> str:
    """A lesson's Markdown or HTML, as a page without Python has it."""
    text = re.sub(r'<span class="in-notebook">.*?</span>', "", text)
    return re.sub(r"<!-- recorded: (.*?) -->", r'<em class="nnkit-aside">\1</em>', text)
