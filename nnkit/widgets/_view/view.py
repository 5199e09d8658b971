"""The widget whose other half is panel.js: scenes go out, and requests come in."""

import json
import re
from collections.abc import Container
from functools import cached_property
from html import escape
from importlib.resources import files
from time import perf_counter
from typing import Any
from uuid import uuid4

import ipywidgets as widgets
from anywidget import AnyWidget
from traitlets import Unicode

from ..state import Prompt
from .screen import Picture
from .session import Session

MODULES = ["painter.js", "line.js", "clock.js", "pointer.js", "still.js", "present.js", "panel.js"]
STYLES = ["panel.css", "present.css"]
LAG = 0.2  # seconds by which sliders may trail a drag in the picture: each message slows it
FRAMES_A_PLAY = 600  # a longer run skips some, so that any run plays within about ten seconds


def source(*names: str) -> str:
    """The files as one text, without their imports: a widget and a saved page get one script."""
    text = "\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in names)
    return re.sub(r"^(import .*|export (?!default))", "", text, flags=re.MULTILINE)


def pack(pictures: dict[int, Picture], known: Container[str] = (), **facts: Any) -> str:
    """JSON of the `facts`, the pictures by their time, and their pieces but for the `known`."""
    frames = {time: [picture.order, picture.caption] for time, picture in pictures.items()}
    pieces = {name: text for picture in pictures.values() for name, text in picture.pieces.items()}
    listed = ",".join(f'"{name}":{text}' for name, text in pieces.items() if name not in known)
    return f'{{"pieces":{{{listed}}},{json.dumps(facts | {"frames": frames})[1:]}'


def facts_of(session: Session) -> dict[str, Any]:
    """What any scene says besides its pictures."""
    panel, timeline = session.panel, session.timeline
    clock = timeline and {
        "name": timeline.scrubber.description,
        "end": timeline.end,
        "stride": -(-timeline.end // FRAMES_A_PLAY) or 1,
        "pace": timeline.pace,
        "turns": list(timeline.turns)[1:],
        "playing": timeline.playing and not session.work,
    }
    facts = {"size": session.screen.size, "lines": panel.caption_lines, "hint": panel.hint}
    facts |= {"tries": len(session.prompts)}
    return facts | {"clock": clock, "now": timeline.now if timeline else 0, "run": session.run}


class View(AnyWidget):
    """`scene` is the picture at rest, whole, so that a reloaded page needs to ask for nothing."""

    _esm, _css = source(*MODULES), source(*STYLES)
    scene = Unicode().tag(sync=True)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.name = session, uuid4().hex[:8]
        self.prompts = widgets.Box().add_class("nnkit-prompts")
        self.listing = widgets.HTML().add_class("nnkit-code")
        self.undo = widgets.Button(description="Undo", disabled=True).add_class("nnkit-undo")
        self.undo.on_click(lambda _: session.undo())
        self.serial, self._sent_at = 0, 0.0
        self._request: dict[str, Any] = {}  # the one being answered
        self._latest: dict[str, int] = {}  # the number of each page's last request
        session.publish = self._publish
        self.on_msg(self._receive)

    @cached_property
    def image(self) -> widgets.Image:
        return widgets.Image(value=self.session.export("png"), format="png")

    def add_buttons(self) -> None:
        count = len(self.session.prompts)
        buttons = [widgets.Button(description=f"Try {n + 1}") for n in range(count)]
        for button in buttons:
            button.on_click(lambda pressed: self.session.begin(buttons.index(pressed) + 1))
        self.prompts.children = buttons

    def _publish(self) -> None:
        session, request, self.serial = self.session, self._request, self.serial + 1
        prompt = [Prompt("", {}), *session.prompts][session.tried]
        facts: dict[str, Any] = facts_of(session) | {
            "name": self.name,
            "serial": self.serial,
            "answers": {key: request.get(key) for key in ("page", "number")},
            "echo": request.get("kind") == "at" and not request["stale"],
            "prompt": prompt.html,
            "answer": prompt.answer,
            "tried": session.tried,
            "summary": session.summary(),
            "failed": bool(session.panel.error),
            "progress": session.done if session.work else None,
            "controls": [control.model_id for control in session.panel.controls.values()],
        }
        # The scene goes first: TCP would hold it back behind a small message.
        self.scene = pack({facts["now"]: session.picture}, **facts)
        if request.get("kind") != "drag":
            self._catch_up()
        elif perf_counter() - self._sent_at > LAG:
            self._sent_at = perf_counter()
            session.unsent.close()

    def _catch_up(self) -> None:
        """Bring the other widgets up to date."""
        session, timeline = self.session, self.session.timeline
        session.unsent.close()
        session.panel.caption.value = session.picture.caption
        self.listing.value = f"<pre>{escape(session.code)}</pre>"
        self.undo.disabled = not session.before
        if timeline:
            with timeline.scrubber.hold_trait_notifications():
                timeline.scrubber.max, timeline.scrubber.value = max(timeline.end, 0), timeline.now
        if "image" in vars(self) and not session.panel.error:
            self.image.value = session.export("png")

    def _receive(self, _: Any, request: dict[str, Any], buffers: list[Any]) -> None:
        """A new scene answers a request, or else a reply. If one comes again, that was lost."""
        session, page, number = self.session, request["page"], request["number"]
        serial, parcel, session.watched = self.serial, None, True
        self._request = request | {"stale": request["run"] != session.run}
        try:
            if number > self._latest.get(page, -1):
                self._latest[page] = number
                parcel = self._respond(**self._request)
            else:
                self.send_state("scene")
        except Exception as error:
            session.fail(error)
        self._request = {}
        if self.serial == serial:
            self.send({"page": page, "number": number, "serial": serial, "parcel": parcel})

    def _respond(self, kind: str, stale: bool, **facts: Any) -> str | None:
        """A `stale` request is about a run that a control has replaced meanwhile."""
        session, timeline = self.session, self.session.timeline
        if kind in ("click", "drag"):
            session.touch(facts["name"], facts["k"], facts.get("path"), facts["first"])
        elif kind == "ping":  # it follows every gesture
            self._catch_up()
        elif kind == "try":
            session.begin(facts["tried"])
        elif kind == "reset":
            session.reset()
        elif kind == "step" and timeline:
            session.go_to(timeline.now + 1)
        elif kind == "more" and session.work:
            session.advance()
        elif kind == "at" and timeline and not (stale and facts["playing"] and timeline.playing):
            session.go_to(facts["now"], facts["playing"])
            session.unsent.close()
        elif kind == "frames" and not stale and not session.panel.error:
            pictures = {time: session.draw(time) for time in facts["times"]}
            return pack(pictures, session.picture.pieces, run=session.run)
        return None
