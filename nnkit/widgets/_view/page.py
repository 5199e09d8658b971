"""A panel's place in the notebook: the layout of its widgets, and its cell's outputs."""

import re
from base64 import b64encode
from html import escape, unescape
from io import BytesIO
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display
from PIL import Image

# A saved notebook keeps the widget's output but not the widget, and JupyterLab calls that an error.
STILL = """<div class="nnkit-still nnkit-still-{name}" style="max-width: 900px"><style>
.jp-OutputArea-child:has(+ * .nnkit-still):has(> .jupyter-widgets):not(:has(.nnkit-panel))
  {{ display: none; }}
[data-jp-theme-light="false"] .nnkit-still img {{ filter: invert(0.93) hue-rotate(180deg); }}
</style><img src="data:image/png;base64,{png}" alt="{alt}" style="width: 100%; margin: 0">
<div></div>
<small>This is a still picture. To bring it to life, choose Run → Run All Cells.</small></div>"""


def plain(html: str) -> str:
    return unescape(re.sub(r"<[^>]*>", "", re.sub(r"<br>|<p>|</pre>", " ", html))).strip()


def in_kernel() -> bool:
    return hasattr(get_ipython(), "kernel")


def _box(name: str, *children: widgets.Widget) -> widgets.Box:
    return widgets.Box(children).add_class(f"nnkit-{name}")


def _opener(label: str) -> widgets.ToggleButton:
    """panel.css folds away what it stands for."""
    return widgets.ToggleButton(description=label).add_class(f"nnkit-opens-{label.lower()}")


def lay_out(main: Any, more: Any, ticks: Any, view: Any, has_code: bool) -> widgets.Box:
    """From the top down: controls, a row of buttons, more controls, the view and its code."""
    (label, boxes), tools = ticks, [view.prompts]
    tools += [_box("ticks", widgets.Label(label), *boxes.values())] if boxes else []
    tools += [view.undo]
    tools += [_opener("More")] if more else []
    tools += [_opener("Code")] if has_code else []
    tools += [widgets.Button(description="Present").add_class("nnkit-present")]  # see present.js
    rows = _box("main", *main.values()), _box("tools", *tools), _box("more", *more.values())
    return widgets.VBox([*rows, view, view.listing]).add_class("nnkit-panel")


def view_of(widget: widgets.Widget) -> dict[str, Any]:
    """What displays a widget, in ipywidgets 7 as in 8."""
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    return {"application/vnd.jupyter.widget-view+json": view}


def smaller(png: bytes) -> bytes:
    """In 256 colours, since it is stored in the notebook."""
    image = Image.open(BytesIO(png)).convert("RGB")
    image.quantize(method=Image.Quantize.MAXCOVERAGE).save(file := BytesIO(), "png")
    return file.getvalue()


def show(widget: widgets.Widget, view: Any, still: tuple[bytes, str], text: str) -> None:
    """Display the live panel, and a still that it hides. A saved notebook keeps only the still."""
    display(view_of(widget), raw=True)
    png, alt = b64encode(smaller(still[0])).decode(), still[1]
    data = {"image/png": png, "text/plain": text}
    metadata = {"image/png": {"width": 900, "alt": alt}, "nnkit": view.serial}
    output = display(data, raw=True, metadata=metadata, display_id=True)
    if in_kernel():  # nbval compares HTML, but it takes no notice of an update
        html = STILL.format(name=view.name, png=png, alt=escape(alt))
        output.update(data | {"text/html": html}, raw=True, metadata=metadata)
