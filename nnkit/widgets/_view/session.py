"""Keeps a panel's state, runs its work in slices, and gives the picture of that state."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from html import escape
from itertools import chain
from math import inf
from time import perf_counter
from types import EllipsisType
from typing import TYPE_CHECKING, Any

from matplotlib.figure import Figure

from ..._support import checks
from ..._support.progress import progress
from .. import controls as control
from ..spots import Spots
from ..state import Prompt, Settings, State
from .page import in_kernel, plain
from .screen import Picture, Screen

if TYPE_CHECKING:
    from ..panel import Panel

SLICE = 0.25  # seconds of work from picture to picture


class Session:
    """The frames of one `run` belong together. `work` is None, or what is left to compute.

    Once it is `watched`, a browser asks for each next slice. Until then, work is done at once.
    """

    def __init__(
        self, panel: "Panel", screen: Screen, main: list[str], ticks: tuple[str, list[str]]
    ) -> None:
        self.panel, self.screen, self.timeline = panel, screen, panel.timeline
        self.main, self.ticks = main + ticks[1], ticks  # a row's label, and the names in it
        self.settings = {name: widget.value for name, widget in panel.controls.items()}
        self.defaults, self.opening = dict(self.settings), State({})
        self.work: Iterator[float] | None = None
        self.run, self.done, self.watched, self._busy = 0, 0.0, False, False
        self.picture, self.code = Picture([], {}, ""), ""
        self.prompts: list[Prompt] = []
        self.tried = 0  # the number of the last one, from 1
        self.before: dict[int, State] = {}  # the gestures that can be undone, by their number
        self._gesture = 0
        self.unsent = ExitStack()  # moves of the controls, which follow the picture
        self.publish: Callable[[], None] = lambda: None
        self._drawn_at: int | None = None  # if the Figure has another frame than the one on show

    def open(self, settings: Settings) -> None:
        controls = self.panel.controls
        self.settings = {name: widget.value for name, widget in controls.items()}
        self.defaults = dict(self.settings)
        for name, widget in controls.items():
            control.write(widget, widget.value, self.unsent)
            widget.observe(partial(self._heard, name), "value")
        if timeline := self.timeline:
            controls[timeline.clock] = timeline.scrubber
            timeline.scrubber.observe(self._scrubbed, "value")
        self.apply(settings, afresh=True)
        self.opening = self.state

    # The state.

    @property
    def state(self) -> State:
        if not (timeline := self.timeline):
            return State(self.settings)
        turns = [time for time in timeline.turns if 0 < time <= timeline.now]
        earlier = [State(self.settings | timeline.settings_at(time - 1), time) for time in turns]
        at_the_end = timeline.now == timeline.end <= timeline.length
        return State(self.settings, None if at_the_end else timeline.now, tuple(earlier))

    def restore(self, state: State) -> None:
        first, *later = *state.earlier, state
        if self.timeline:
            self.timeline.playing = False
        self.move(first.settings, first.time, afresh=True)
        for step in later:
            self.wait()
            self.move(step.settings)
            self.wait()
            self.go_to(step.settings["epochs"] if step.time is None else step.time)

    def checked(self, settings: Settings) -> State:
        """Settings as a user gives them, with the time taken out."""
        controls, settings, time = self.panel.controls, dict(settings), None
        if self.timeline and self.timeline.clock in settings:
            time = settings.pop(self.timeline.clock)
            checks.whole(self.timeline.clock, time, least=0)
        for name, value in settings.items():
            checks.one_of("control", name, controls)
            settings[name] = control.check(name, controls[name], value)
        return State(settings, time)

    def apply(self, given: Settings, afresh: bool = False) -> None:
        """With a time, the settings hold from the start of the run."""
        settings, time, _ = self.checked(given)
        self.before.clear()
        self.move(settings, afresh=afresh or (time is not None and bool(settings)))
        self.wait()
        if self.timeline and time is not None and not self.panel.error:
            self.go_to(control.check(self.timeline.clock, self.timeline.scrubber, time))

    def move(self, settings: Settings, time: int | None = None, afresh: bool = False) -> None:
        """Move controls and those that follow them. `afresh` runs from the start up to `time`."""
        changed = self.put(settings)
        if changed or afresh:
            self.panel.changed |= set(self.settings) if afresh else changed
            self._launch(self._update(changed, settings, time, afresh), self.panel.patience)

    def _new(self, settings: Settings) -> Settings:
        return {name: value for name, value in settings.items() if value != self.settings[name]}

    def put(self, settings: Settings) -> set[str]:
        new = self._new(settings)
        self.settings = self.settings | new
        for name, value in new.items():
            control.write(self.panel.controls[name], value, self.unsent)
        return set(new)

    def _heard(self, name: str, change: Any) -> None:
        moved = self._new({name: control.read(change.owner, self.settings[name])})
        if self._busy:  # the panel's own doing
            self.settings = self.settings | moved
        elif moved:
            self.before.clear()
            self.move(moved)

    def spots(self) -> dict[str, Spots]:
        artists = [artist for ax in self.figure.axes for artist in ax.artists]
        return {artist.get_gid(): artist for artist in artists if isinstance(artist, Spots)}

    def at_stops(self, moves: Settings) -> State:
        """What a gesture asks for, as the controls would hold it."""
        controls = self.panel.controls
        return self.checked({name: control.nearest(controls[name], moves[name]) for name in moves})

    def touch(self, name: str, k: int, path: Any = None, first: bool = True) -> None:
        """A click on a spot, or a part of a drag from it: `first` if it begins the gesture."""
        self._gesture += first
        if spots := self.spots().get(name):
            settings, time, _ = self.at_stops(spots.touch(k, path))
            if self._new(settings):
                self.before.setdefault(self._gesture, self.state)
                self.move(settings, time, afresh=time is not None)

    def undo(self) -> None:
        if self.before:
            self.restore(self.before.popitem()[1])

    # Prompts.

    def offer(self, prompts: list[Prompt]) -> None:
        for prompt in prompts:
            self.start_of(prompt)  # refuses a wrong one now, and not at the press of its button
        self.prompts, self.tried = prompts, 0
        self.publish()

    def stops(self, name: str, given: Any) -> list[Any]:
        """The values that a prompt gives for a control, checked, and without any `...`."""
        listed = given if isinstance(given, list | range) else [given]
        is_numbers = isinstance(self.panel.controls.get(name), control.Numbers)
        if is_numbers and not any(isinstance(value, str | EllipsisType) for value in listed):
            listed = [given]  # a list of numbers is one value
        states = [self.checked({name: value}) for value in listed if value is not ...]
        return [settings.get(name, time) for settings, time, _ in states]

    def start_of(self, prompt: Prompt) -> State:
        stops = {name: self.stops(name, given) for name, given in prompt.start.items()}
        settings, time, _ = self.checked({name: stops[name][0] for name in stops if stops[name]})
        return State(self.opening.settings | settings, self.opening.time if time is None else time)

    def begin(self, number: int) -> None:
        self.tried, self.before = number, {}
        self.restore(self.start_of(self.prompts[number - 1]))

    # The time.

    def go_to(self, time: int, playing: bool = False) -> None:
        """The controls show the settings of that time. Any training goes on out of sight."""
        assert (timeline := self.timeline)
        if self.panel.error:
            return
        self.put(timeline.settings_at(time))
        if playing and timeline.playing:  # only news of where the browser has got to
            timeline.now = min(time, timeline.end)
            return
        self.panel.changed, timeline.playing = set(), playing
        self._launch(chain(timeline.seek(time), timeline.seek(timeline.length, False)), SLICE)

    def _scrubbed(self, change: Any) -> None:
        if self.timeline and change.new != self.timeline.now:
            self.go_to(change.new)

    def play(self) -> None:
        assert (timeline := self.timeline)
        self.go_to(timeline.now if timeline.now < timeline.end else 0, playing=True)
        if not in_kernel():  # no browser keeps the clock
            self.wait()

    def reset(self) -> None:
        """Go to the time 0, with the settings that the controls show."""
        if self.timeline and len(self.timeline.turns) > 1:
            self.restore(State(self.settings, 0))
        else:
            self.go_to(0)

    # The work.

    def _update(
        self, changed: set[str], given: Settings, time: int | None, afresh: bool
    ) -> Iterator[float]:
        panel, timeline = self.panel, self.timeline
        cleared = [name for name, causes in panel.clears.items() if changed & {*causes}]
        followers = {name: self.defaults[name] for name in cleared if name in self.defaults}
        followers |= panel.follow(changed)
        panel.changed |= self.put({name: to for name, to in followers.items() if name not in given})
        self.run += 1
        if timeline and afresh:
            timeline.now = 0
        for done in panel.work():
            if timeline and time is not None:  # or the picture would run ahead, and jump back
                timeline.now = min(time, timeline.end)
            yield done
        panel.changed = set()
        if timeline and afresh:
            yield from timeline.seek(timeline.length if time is None else time)

    def _launch(self, work: Iterator[float], seconds: float) -> None:
        self.work = work
        if self.watched:
            self.advance(seconds)
        else:
            self._finish()

    def advance(self, seconds: float = SLICE) -> None:
        """Work for so long, and show how far it has got."""
        began, work, self.work, self._busy = perf_counter(), self.work, None, True
        try:
            for done in work or ():
                self.done, self.run = done, self.run + 1  # the browser's frames are out of date
                if perf_counter() - began >= seconds:
                    self.work = work
                    break
            self.picture, self.code, self.panel.error = self.draw(), self.panel.recipe(), None
        except Exception as error:  # Jupyter would hide it, since this runs in a callback
            return self.fail(error)
        except KeyboardInterrupt:
            self.fail(RuntimeError("Interrupted. Move a control to go on."))
            raise
        finally:
            self._busy = False
        self.publish()

    def _finish(self) -> None:
        if self.work:
            self.work = iter(progress(self.work, "Training", unit=" epochs"))
            self.advance(inf)

    def wait(self) -> None:
        self._finish()
        if self.timeline and self.timeline.playing:
            self.go_to(self.timeline.end)

    def fail(self, error: Exception) -> None:
        """Keep the last picture, with the error as its caption."""
        message = f'<span class="nnkit-error">{escape(str(error) or repr(error))}</span>'
        self.picture = self.picture._replace(caption=message)
        self.work, self.panel.error, self.code, self._drawn_at = None, error, "", None
        if self.timeline:
            self.timeline.playing = False
        self.publish()

    # The picture.

    def draw(self, time: int | None = None) -> Picture:
        """Draw the frame of some `time`, or with None the one on show."""
        self._drawn_at = time
        if not (timeline := self.timeline) or time is None:
            return self.screen.record(self.panel.draw)
        on_show = timeline.now, self.settings
        timeline.now, self.settings = time, self.settings | timeline.settings_at(time)
        try:
            return self.screen.record(self.panel.draw)
        finally:
            timeline.now, self.settings = on_show

    @property
    def figure(self) -> Figure:
        if self._drawn_at is not None:
            self.draw()
        return self.screen.figure

    def export(self, kind: str, notes: str = "") -> bytes:
        _ = self.figure
        return self.screen.export(kind, notes)

    def summary(self) -> str:
        """The main controls and any others that were moved, with their values."""
        controls = self.panel.controls
        return " · ".join(
            f"{controls[name].description}: {control.label(controls[name], value)}"
            for name, value in self.settings.items()
            if value != "" and (name in self.main or value != self.defaults[name])
            if not controls[name].disabled
        )

    def still(self) -> tuple[bytes, str]:
        """A PNG with the caption and the settings written below, and its alt text."""
        caption = plain(self.picture.caption)
        return self.export("png", f"{caption[:500]}\n{self.summary()}"), caption
