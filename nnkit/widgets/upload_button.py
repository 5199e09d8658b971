"""A button that brings a file from the browser's computer to the kernel's."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from anywidget import AnyWidget
from IPython import get_ipython
from IPython.display import display
from traitlets import Unicode

from .._support import checks
from ._view import page
from ._view.view import source

LIMIT = 200 * 10**6  # bytes
NO_FILE = "No file is chosen."
INSTEAD = 'Give its path in the next cell instead, choose another file, or press "Forget it".'


class _Button(AnyWidget):
    _esm = source("upload.js")
    status = Unicode(NO_FILE).tag(sync=True)


class Upload:
    """A button, and the file that was last chosen with it."""

    def __init__(self) -> None:
        self.button = _Button()
        self.button.on_msg(self._receive)
        self._folder = TemporaryDirectory(prefix="nnkit-")
        self._file: Path | str | None = None  # or, as a text, why it cannot be read
        self._arriving: dict[str, Any] = {}  # the name, size and id of a file on its way

    @property
    @checks.briefly()
    def path(self) -> Path | None:
        """A temporary copy of the chosen file, or None if none is chosen.

        It raises a ValueError while the file is on its way, and if it was refused.
        """
        if isinstance(self._file, str):
            raise ValueError(self._file)
        return self._file

    def _receive(self, _: Any, message: dict[str, Any], buffers: list[Any]) -> None:
        if message["kind"] == "forget":
            self._end(None, NO_FILE)
        elif message["kind"] == "lost" and self._arriving:
            name = self._arriving["name"]
            self._refuse(f'Only a part of {name} arrived. Choose it again, or press "Forget it".')
        elif message["kind"] == "chosen":
            self._arriving = message
            self._keep(0, b"")
        elif message["kind"] == "piece" and message["id"] == self._arriving.get("id"):
            self._keep(message["at"], b"".join(buffers))

    def _keep(self, at: int, piece: bytes) -> None:
        """Store a piece of the file that is arriving, and ask for the next."""
        name, size = Path(self._arriving["name"]).name, self._arriving["size"]
        if size > LIMIT:
            return self._refuse(f"{name} is over {LIMIT // 10**6} MB. {INSTEAD}")
        self._file = f'{name} is still on its way. Run this again once the button says "Got".'
        path, end = Path(self._folder.name, name), at + len(piece)
        try:
            with path.open("r+b" if at else "wb") as file:
                file.seek(at)
                file.write(piece)
        except OSError as error:
            return self._refuse(f"{name} could not be kept ({error.strerror}). {INSTEAD}")
        if end == size:
            return self._end(path, f"Got {name}. Now run the cells below.")
        self.button.status = f"Sending {name}: {100 * end // size}%"
        self.button.send({"id": self._arriving["id"], "at": end})

    def _refuse(self, why: str) -> None:
        self._end(why, why)

    def _end(self, file: Path | str | None, status: str) -> None:
        self.button.send({"id": self._arriving.get("id"), "at": None})
        self._file, self._arriving, self.button.status = file, {}, status

    def _ipython_display_(self) -> None:
        text = {"text/plain": "<run this cell to get an upload button>"}
        display(page.view_of(self.button) | text, raw=True)


_uploads: dict[str, Upload] = {}


def upload(name: str | None = None) -> Upload:
    """An upload button, for up to 200 MB. Read the chosen file from its `.path`.

    Running the cell again keeps the file, until the kernel restarts: it gives the same button as
    before, for the same `name` or else the same cell.
    """
    request = get_ipython().kernel.get_parent() if page.in_kernel() else {}
    key = name or request.get("metadata", {}).get("cellId", "")
    if key and key not in _uploads:
        _uploads[key] = Upload()
    return _uploads[key] if key else Upload()
