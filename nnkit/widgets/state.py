"""A panel as plain data: where it stands, and where its prompts begin."""

import json
import re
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
    html: str
    start: Settings

    @staticmethod
    def of(given: Settings | tuple[str, Settings]) -> "Prompt":
        text, start = given if isinstance(given, tuple) else ("", given)
        return Prompt(escape(text), start)


def lesson_texts(panel: str) -> dict[int, str]:
    """The HTML of a lesson's prompts: the numbered lines of the cell tagged `prompts:Panel`."""
    tag = f"prompts:{panel}"
    for path in notebooks():
        if tag.encode() in path.read_bytes():
            for cell in json.loads(path.read_bytes())["cells"]:
                if tag in cell["metadata"].get("tags", []):
                    lines = re.findall(r"^\d\. (.*)", "".join(cell["source"]), re.MULTILINE)
                    return {n: str(mistune.html(line)) for n, line in enumerate(lines)}
    return {}
