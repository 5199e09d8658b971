"""A panel's place in the notebook: the layout of its widgets, and its cell's outputs."""

from importlib.resources import files
from typing import Any
from weakref import WeakKeyDictionary

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display

from .screen import WIDTH

PIXELS = round(100 * WIDTH)

_cells: WeakKeyDictionary[Any, str] = WeakKeyDictionary()  # the cell that shows each panel


def grid(controls: dict[str, Any]) -> widgets.GridBox:
    layout = {"grid_template_columns": "repeat(auto-fill, minmax(max(250px, 30%), 1fr))"}
    return widgets.GridBox(list(controls.values()), layout=layout)


def lay_out(
    main: widgets.Widget,
    tools: list[widgets.Widget],
    folds: dict[str, widgets.Widget],
    below: list[widgets.Widget],
) -> widgets.VBox:
    """From the top down. Each of the `folds` is opened by a button beside the `tools`."""
    toolbar = tools + [_fold(label, content) for label, content in folds.items()]
    css = files(__package__).joinpath("panel.css").read_text("utf-8")
    rows = [
        widgets.HTML(f"<style>{css}</style>", layout={"display": "none"}),
        main,
        widgets.HBox(toolbar, layout={"justify_content": "flex-end"}),
        *folds.values(),
        *below,
    ]
    box = widgets.VBox(rows, layout={"max_width": f"{PIXELS}px"})
    box.add_class("nnkit-panel")
    return box


def _fold(label: str, content: widgets.Widget) -> widgets.ToggleButton:
    button = widgets.ToggleButton(description=label, layout={"width": "68px", "flex": "none"})
    widgets.dlink((button, "value"), (content.layout, "display"), lambda on: None if on else "none")
    return button


def show(panel: Any, png: bytes) -> None:
    """The live widget, then a still for readers without a kernel, which panel.css hides."""
    view = "application/vnd.jupyter.widget-view+json"
    display({view: panel.widget._repr_mimebundle_()[view]}, raw=True)
    still = {"image/png": png, "text/plain": repr(panel)}
    display(still, raw=True, metadata={"image/png": {"width": PIXELS}})
    shell = get_ipython()
    if hasattr(shell, "kernel"):
        _cells[panel] = shell.kernel.get_parent().get("metadata", {}).get("cellId")
        shell.events.register("pre_run_cell", _stop_replaced)


def _stop_replaced(info: Any) -> None:
    """Running a cell again removes its panel from view, but would leave it playing."""
    for panel, cell in list(_cells.items()):
        if cell and cell == info.cell_id:
            panel.stop()
