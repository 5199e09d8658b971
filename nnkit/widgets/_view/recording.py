"""A panel's experiments as data for saved.js: a scene for each run, and what its controls show."""

import gzip
from base64 import b64encode
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..._support.progress import progress
from .. import controls as control
from ..state import Prompt, as_recorded
from .experiments import Experiment, gestures, plan, visit
from .session import Session
from .view import facts_of, pack

FRAMES = 20  # of a run; a lone one, or one that is played slowly, gets three times as many
SLOW = 0.1  # seconds a frame


def record(session: Session) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """The experiments, the view on show first and then each prompt, and all their runs by name.

    The run "2-0-1" belongs to prompt 2, whose two controls stand at their stops 0 and 1.
    """
    session.wait()
    panel, home, publish = session.panel, session.state, session.publish
    if panel.error:
        raise ValueError(f"The panel shows an error, so there is nothing to save: {panel.error}")
    # After a change in mid-run, there is no telling what another setting would mean.
    opening = {} if home.earlier else panel.recorded or dict.fromkeys(session.main, ...)
    prompts = [Prompt("", opening), *session.prompts]
    starts = [home, *map(session.start_of, session.prompts)]
    session.publish = lambda: None  # a live page sees none of it
    try:
        experiments = [plan(session, start, each.start) for start, each in zip(starts, prompts)]
        todo = [(n, at) for n, each in enumerate(experiments) for at in np.ndindex(*each.shape)]
        runs = {}
        for n, places in progress(todo, "Recording"):
            visit(session, experiments[n].state(places))
            runs["-".join(map(str, [n, *places]))] = _run(session, experiments[n])
    finally:
        session.restore(home)
        session.wait()
        session.publish = publish
        publish()
    return [_described(session, *pair) for pair in zip(experiments, prompts)], runs


def _run(session: Session, experiment: Experiment) -> str:
    """The run on show as a whole scene: JSON, compressed, in base 64."""
    facts: dict[str, Any] = facts_of(session)
    controls, now = session.panel.controls, facts["now"]
    offered = [name for name in session.settings if not controls[name].disabled]
    labels = {name: controls[name].description for name in offered}
    recorded = {"labels": labels, "gestures": gestures(session, experiment)}
    pictures, code = {now: session.picture}, {now: session.code}
    if (clock := facts["clock"]) and not session.panel.error:
        frames = FRAMES if experiment.stops and clock["pace"] < SLOW else 3 * FRAMES
        stride = -(-clock["end"] // frames) or 1
        clock |= {"pace": clock["pace"] * stride / clock["stride"], "stride": stride}
        for time in sorted({*range(0, clock["end"], stride), clock["end"]} - {now}):
            session.go_to(time)
            session.wait()
            pictures[time], code[time] = session.picture, session.code
    scene = pack(pictures, **facts, recorded=recorded | {"code": code})
    return b64encode(gzip.compress(scene.encode(), 6, mtime=0)).decode()


def _described(session: Session, experiment: Experiment, prompt: Prompt) -> dict[str, Any]:
    """An Experiment of saved.js."""
    now = experiment.start.settings
    return {
        "prompt": as_recorded(prompt.html),
        "answer": as_recorded(prompt.answer),
        "clock": session.timeline and session.timeline.clock,
        "time": experiment.start.time,
        "ticks": session.ticks[0],
        "live": list(experiment.stops),
        "places": experiment.places(now),
        "controls": [_knob(session, name, experiment.stops.get(name, [now[name]])) for name in now],
    }


def _knob(session: Session, name: str, stops: list[Any]) -> dict[str, Any]:
    """A Control of knobs.js."""
    widget, kind, share = session.panel.controls[name], "menu", 0.0
    labels = [control.label(widget, stop, 90) for stop in stops]
    if isinstance(widget, widgets.Checkbox):
        kind = "tick"
    elif hasattr(widget, "orientation"):
        kind, share = "slider", control.share(widget, stops[0])
    elif (
        isinstance(widget, control.Numbers) and widget.layout.display
    ):  # it has no box in the notebook
        kind = "menu" if stops[1:] else "hidden"
        labels = [f"drawing {k}" if len(stop) > 60 else stop for k, stop in enumerate(stops)]
    place = "ticks" if name in session.ticks[1] else "main"
    if name not in session.main and stops == [session.defaults[name]]:
        place = "more"
    return {
        "name": name,
        "kind": kind,
        "place": place,
        "values": [control.written(stop) for stop in stops],
        "stops": labels,
        "share": share,
        "wide": widget.layout.grid_area not in (None, "auto / span 1"),
    }
