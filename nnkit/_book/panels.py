"""Runs in a notebook's kernel, and has each panel recorded instead of displayed."""

from html import escape
from pathlib import Path

from IPython import get_ipython
from IPython.display import display

from ..widgets import Panel
from ..widgets._view import page, saving
from ..widgets._view.recording import record


def record_into(where: str) -> None:
    def show(panel: Panel) -> None:
        session, name = panel._session, type(panel).__name__.lower()
        while (folder := Path(where, name)).exists():
            name += "+"
        folder.mkdir(parents=True)
        (folder / "still.png").write_bytes(page.smaller(session.export("png")))
        experiments, runs = record(session)
        for run, text in runs.items():
            (folder / f"{run}.js").write_text(f'document.currentScript.dataset.run = "{text}";')
        address = f"_static/{folder.parent.name}/{name}"
        caption, (width, height) = escape(page.plain(panel.caption.value)), session.screen.size
        still = (
            f'<img src="{address}/still.png" alt="{caption}" width="{width}" height="{height}" '
            f'loading="lazy"><p>{caption}<br>{escape(session.summary())}</p>'
        )
        html = saving.element({"name": name, "folder": address, "experiments": experiments}, still)
        display({"text/html": html}, raw=True, metadata={"nnkit-panel": name})

    get_ipython().display_formatter.ipython_display_formatter.for_type(Panel, show)
