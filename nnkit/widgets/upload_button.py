"""A button that brings a file from the browser's computer to the kernel's."""

from pathlib import Path
from tempfile import TemporaryDirectory

import ipywidgets as widgets
from IPython.display import display


class Upload:
    """`path` is None until a file is chosen, and then a temporary copy of it."""

    def __init__(self) -> None:
        self.path: Path | None = None
        self.button = widgets.FileUpload(description="Choose a file", layout={"width": "170px"})
        self._status = widgets.Label("No file yet. Over 10 MB, use its path instead.")
        self._folder = TemporaryDirectory(prefix="nnkit-")
        self.button.observe(lambda _: self._receive(), "value")

    def _receive(self) -> None:
        for file in self.button.value:
            path = Path(self._folder.name, Path(file["name"]).name)
            try:
                path.write_bytes(file["content"])
            except OSError as error:
                self._status.value = f"Could not keep it ({error.strerror}). Use its path instead."
            else:
                self.path, self._status.value = path, f"Got {path.name}. Now run the cells below."

    def _ipython_display_(self) -> None:
        bundle = widgets.HBox([self.button, self._status])._repr_mimebundle_()
        display(bundle | {"text/plain": "<run this cell to get an upload button>"}, raw=True)


def upload() -> Upload:
    """An upload button. Read the chosen file from its `.path`."""
    return Upload()
