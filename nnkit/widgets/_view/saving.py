"""A panel in a file. Without Python, it is a grid of states, each a run for saved.js to play."""

import gzip
import json
from base64 import b64encode
from html import escape
from io import BytesIO
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
from PIL import Image

from ..._support.progress import progress
from .. import controls as control
from ..state import Settings
from .session import Session
from .view import MODULES, facts_of, pack, source

FIRST = ("learning_rate", "width", "seed")  # every combination of their stops is recorded
RUNS, STILLS = 20, 250  # further controls join the combinations up to so many, with Play or without
FRAMES = 20  # of a run; the one on show gets three times as many
MOVABLE = control.Slider | widgets.Dropdown | widgets.SelectionSlider | widgets.Checkbox
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>body {{ font-family: system-ui, sans-serif; margin: 1em; }}
{css}</style>
{panel}
{runs}
<script>{script}</script></html>"""


def script() -> str:
    """A classic script, since a page in a folder may import no module."""
    modules = source(*MODULES, "saved.js").replace("export default", "void")
    return f"(() => {{\n{modules}\n}})();"


def _stops(name: str, widget: Any, now: Any) -> list[Any]:
    """The values worth recording, the present one first."""
    if widget.disabled or not isinstance(widget, MOVABLE):
        others = []
    elif hasattr(widget, "options"):
        others = control.options(widget)
        others = others if len(others) <= 12 else others[:4]
    elif isinstance(widget, widgets.Checkbox):
        others = [not now]
    elif hasattr(widget, "base"):
        others = [now / 10, now * 10]
    elif "seed" in name:
        others = [now + 1]
    elif name in ("width", "epochs"):
        others = [now // 2, 2 * now]
    else:
        others = np.linspace(widget.min, widget.max, 7).tolist()
    return list(dict.fromkeys([now, *(control.nearest(widget, value) for value in others)]))


def _moves(session: Session) -> list[Settings]:
    """The moves of the main controls to record: some in every combination, and each alone."""
    controls, now = session.panel.controls, session.settings
    stops = {name: _stops(name, controls[name], now[name]) for name in session.main}
    together = {name: stops[name] for name in stops if name in FIRST}
    room = RUNS if session.timeline or "learning_rate" in stops else STILLS
    for name, values in stops.items():
        if prod(map(len, (together | {name: values}).values())) <= room:
            together[name] = values
    moves = [dict(zip(together, values)) for values in product(*together.values())]
    moves += [{name: value} for name, values in stops.items() for value in values]
    return [{name: to for name, to in move.items() if to != now[name]} for move in moves]


def _run(session: Session, frames: int) -> str:
    """The run on show as a whole scene: JSON, compressed, in base 64."""
    facts: dict[str, Any] = facts_of(session) | {"whole": True, "code": session.code}
    times = {facts["now"]}
    if clock := facts["clock"]:
        stride = -(-clock["end"] // frames) or 1
        clock |= {"pace": clock["pace"] * stride / clock["stride"], "stride": stride}
        times |= {*range(0, clock["end"], stride), clock["end"]}
    scene = pack({time: session.draw(time) for time in sorted(times)}, **facts)
    return b64encode(gzip.compress(scene.encode(), 6, mtime=0)).decode()


def _described(session: Session, name: str, stops: dict[str, Any]) -> dict[str, Any]:
    """A control as saved.js draws it. `stops` maps the recorded labels to their values."""
    widget, labels = session.panel.controls[name], list(stops)
    kind = "tick" if isinstance(widget, widgets.Checkbox) else "menu"
    if hasattr(widget, "orientation"):
        place = control.options(widget).index if hasattr(widget, "options") else float
        kind, labels = "slider", sorted(labels, key=lambda label: place(stops[label]))
    rare = name not in session.main and len(labels) == 1
    return {"name": name, "label": widget.description, "kind": kind, "stops": labels, "rare": rare}


def record(session: Session) -> tuple[dict[str, Any], list[str]]:
    """What the page must know of the controls and the grid, and each run."""
    session.wait()
    panel, home, publish = session.panel, session.state, session.publish
    if panel.error:
        raise ValueError(f"The panel shows an error, so there is nothing to save: {panel.error}")
    named = [name for name in home.settings if panel.controls[name].description]
    stops: dict[str, dict[str, Any]] = {name: {} for name in named}
    runs: list[str] = []
    labels, recorded = [], []

    def add(frames: int) -> None:
        now = session.settings
        if now not in recorded and not panel.error:
            recorded.append(now)
            labels.append([control.label(panel.controls[n], now[n], 2000) for n in named])
            for name, label in zip(named, labels[-1]):
                stops[name][label] = now[name]
            runs.append(_run(session, frames))

    visits = [session.visits(prompt) for prompt in session.prompts]
    moves = _moves(session) + [state.settings for states in visits for state in states]
    session.publish = lambda: None  # a live page sees none of it
    try:
        add(3 * FRAMES)
        for move in progress(moves, "Recording"):
            session.put(home.settings)
            session.move(move, afresh=True)
            session.wait()
            add(FRAMES)
    finally:
        session.restore(home)
        session.wait()
        session.publish = publish
        publish()
    controls = [_described(session, name, stops[name]) for name in named]
    prompts = [
        [recorded.index(start.settings), start.time, prompt.html]
        for prompt, (start, *_) in zip(session.prompts, visits)
    ]
    return {"controls": controls, "runs": labels, "prompts": prompts}, runs


def element(facts: dict[str, Any], still: str = "") -> str:
    data = escape(json.dumps(facts))
    return f'<div class="nnkit-panel nnkit-saved" data-panel="{data}">{still}</div>'


def _page(session: Session) -> bytes:
    facts, runs = record(session)
    stored = [f'<script type="text/plain" id="run-{n}">{r}</script>' for n, r in enumerate(runs)]
    return PAGE.format(
        title=f"nnkit: {type(session.panel).__name__}",
        css=source("panel.css"),
        panel=element(facts | {"name": ""}),
        runs="\n".join(stored),
        script=script(),
    ).encode()


def _animation(session: Session) -> bytes:
    """A GIF of up to 21 frames, or of the one picture."""
    timeline, frames = session.timeline, []
    for time in np.unique(np.linspace(0, timeline.end, 21).round()) if timeline else [0]:
        session.draw(int(time))
        image = Image.open(BytesIO(session.screen.export("png", dpi=100))).convert("RGB")
        frames.append(image.quantize(200, Image.Quantize.MAXCOVERAGE))
    times = [*[max(200, 1000 * timeline.pace if timeline else 0)] * (len(frames) - 1), 2000]
    options = {"save_all": True, "append_images": frames[1:], "duration": times, "loop": 0}
    frames[0].save(file := BytesIO(), "gif", **options)
    return file.getvalue()


def save(session: Session, path: Path) -> None:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in ("html", "png", "svg", "pdf", "gif"):
        raise ValueError(f"{path.name} must end in .html, .png, .svg, .pdf or .gif.")
    if not path.parent.is_dir():
        raise ValueError(f"There is no folder {path.parent}. Make it first.")
    session.wait()
    make = {"html": _page, "gif": _animation}.get(kind)
    path.write_bytes(make(session) if make else session.export(kind))
