"""A panel in a file: a picture, an animation, or a page on which saved.js plays its recordings."""

import json
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from .recording import record
from .session import Session
from .view import MODULES, STYLES, source

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>{css}</style>
<body class="nnkit-page">
{panel}
<ol>{prompts}</ol>
{runs}
<script>{script}</script></html>"""
ANSWER = "<details><summary>What you should have seen</summary>{}</details>"


def script() -> str:
    """A classic script, since a page in a folder may import no module."""
    modules = source(*MODULES, "knobs.js", "address.js", "saved.js")
    return f"(() => {{\n{modules.replace('export default', 'void')}\n}})();"


def css() -> str:
    return source(*STYLES, "saved.css")


def element(facts: dict[str, Any], still: str = "") -> str:
    data = escape(json.dumps(facts))
    return f'<div class="nnkit-panel nnkit-saved" data-panel="{data}">{still}</div>'


def _page(session: Session) -> bytes:
    experiments, runs = record(session)
    stored = [f'<script type="text/plain" id="run-{name}">{runs[name]}</script>' for name in runs]
    prompts = [
        f'<li value="{n}">{each["prompt"]}{each["answer"] and ANSWER.format(each["answer"])}</li>'
        for n, each in enumerate(experiments)
        if each["prompt"]
    ]
    return PAGE.format(
        title=f"nnkit: {type(session.panel).__name__}",
        css=css(),
        panel=element({"name": "", "experiments": experiments}),
        prompts="\n".join(prompts),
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
