"""A panel that shows a process over time, with Play, Pause, Step, Reset and a scrubber."""

from collections.abc import Iterator
from time import perf_counter
from typing import Any

import ipywidgets as widgets

from ..training import DivergenceError
from . import controls as control
from .panel import FRAME, Panel

FRAMES_A_PLAY = 120  # a longer run skips epochs, so that any run plays in several seconds


class Player(Panel):
    """A subclass writes `history` and `draw`, and `length` unless it has an "epochs" control.

    `frames` holds what `history` has yielded so far, and `draw` shows `frames[now]`.
    """

    keeps_place = False  # whether moving a control leaves the scrubber where it is

    def __init__(self, controls: dict[str, Any], *, clock: str = "epoch", **options: Any) -> None:
        """`clock` names the scrubber."""
        super().__init__(controls, **options)
        self._clock = clock
        self.scrubber = self.controls[clock] = control.whole(clock.capitalize(), 0, 0, 1)
        self.scrubber.layout.flex, self.scrubber.style.description_width = "1", "60px"
        self.frames: list[Any] = []
        self.now, self.diverged = 0, False
        self._source: Iterator[Any] = iter(())
        self.buttons = {}
        for action in (self.play, self.pause, self.step, self.reset):
            name = action.__name__
            button = widgets.Button(description=name.title(), layout={"width": "68px"})
            button.on_click(lambda _, action=action: action())
            self.buttons[name] = button
        self.buttons["play"].button_style = "primary"

    def history(self) -> Iterator[Any]:
        """Yield the state at time 0, 1, 2, …, for as long as anyone asks or there is more."""
        raise NotImplementedError

    def length(self) -> int:
        """The time to run to when a control moves."""
        return self.controls["epochs"].value

    def play(self) -> None:
        """Play on from here; from the end, start over."""
        self._launch(self._film(), playing=True)

    def pause(self) -> None:
        self.stop()

    def step(self) -> None:
        self._launch(self._seek(self.now + 1))

    def reset(self) -> None:
        """Back to the same initial state."""
        self._launch(self._seek(0))

    def set(self, **settings: Any) -> None:
        time = settings.pop(self._clock, None)
        if settings or not self.frames:
            super().set(**settings)
        if time is not None:
            control.check(self._clock, self.scrubber, time)
            self._launch(self._seek(time))
            self.wait()

    def work(self) -> Iterator[float]:
        time = self.now if self.keeps_place and self.frames else self.length()
        self.frames, self.diverged, self._source = [], False, self.history()
        with self._quietly():
            self.scrubber.max = self.length()
        yield from self._seek(time)

    def _seek(self, time: int) -> Iterator[float]:
        """Move to `time`, computing whatever frames are missing on the way."""
        while len(self.frames) <= time and self._extend():
            self.now = len(self.frames) - 1
            yield len(self.frames) / (time + 1)
        self.now = min(time, len(self.frames) - 1)

    def _extend(self) -> bool:
        try:
            self.frames.append(next(self._source))
        except (StopIteration, DivergenceError) as end:
            self.diverged |= isinstance(end, DivergenceError)
            with self._quietly():
                self.scrubber.max = len(self.frames) - 1
            return False
        return True

    def _film(self) -> Iterator[float]:
        if self.now >= self.scrubber.max:
            yield from self._seek(0)
            yield 0
        stride = max(self.scrubber.max // FRAMES_A_PLAY, 1)
        while self.now < self.scrubber.max:
            deadline = perf_counter() + FRAME
            for _ in self._seek(min(self.now + stride, self.scrubber.max)):
                if perf_counter() > deadline:
                    break
            yield self.now / max(self.scrubber.max, 1)

    def _changed(self, name: str) -> None:
        if name == self._clock:
            self._launch(self._seek(self.scrubber.value))
        else:
            super()._changed(name)

    def _render(self) -> None:
        with self._quietly():  # once a picture, as every move is a message to the browser
            self.scrubber.max = max(self.scrubber.max, self.now)
            self.scrubber.value = self.now
        super()._render()

    def _toolbar(self) -> list[widgets.Widget]:
        return [*self.buttons.values(), self.scrubber]
