"""A process over time, to play and to scrub. The browser keeps the clock; this keeps the past."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from ..training import DivergenceError
from . import controls as control
from .state import Settings


class Timeline:
    """`frames` holds what there is at the times 0, 1, 2, …, and `now` is the time on show.

    A run is meant to go on up to the time `length`. `turns` maps times to the settings that hold
    from then on. `pace` is the seconds from frame to frame in Play.
    """

    def __init__(self, clock: str, pace: float) -> None:
        self.clock, self.pace = clock, pace
        self.scrubber = control.whole(clock.capitalize(), 0, 0, 1)
        self.frames: list[Any] = []
        self.turns: dict[int, Settings] = {}
        self.now, self.length, self.playing = 0, 0, False
        self.diverges_after: int | None = None
        self._future: Iterator[Any] = iter(())

    @property
    def end(self) -> int:
        return len(self.frames) - 1

    @property
    def under_way(self) -> bool:
        """Whether it stands in mid-run, playing or paused."""
        return 0 < self.now < self.end

    def settings_at(self, time: int) -> Settings:
        return self.turns.get(max((turn for turn in self.turns if turn <= time), default=0), {})

    def run(self, history: Iterator[Any], length: int, settings: Settings) -> Iterator[float]:
        """Start again. Play starts over; otherwise the end is on show."""
        self.frames, self.now, self.length, self.turns = [], 0, length, {0: settings}
        self._future, self.diverges_after = history, None
        yield from self.seek(length, follow=not self.playing)

    def turn(self, frame: Any, future: Iterator[Any], settings: Settings) -> None:
        """Keep the earlier frames, put this one in place of now's, and go on with `future`."""
        self.frames = [*self.frames[: self.now], frame]
        self._future, self.diverges_after = future, None
        self.turns = {time: old for time, old in self.turns.items() if time < self.now}
        self.turns[self.now] = settings

    def resize(self, length: int) -> Iterator[float]:
        """Stay at the time on show, while the run grows or shrinks to this length."""
        self.length, cut = length, max(length, self.now) + 1
        self.frames, self._future = self.frames[:cut], chain(self.frames[cut:], self._future)
        yield from self.seek(length, follow=False)

    def seek(self, time: int, follow: bool = True) -> Iterator[float]:
        """Compute whatever frames are missing up to `time`, and go there if we are to `follow`."""
        while self.end < time and self._extend():
            if follow:
                self.now = self.end
            yield len(self.frames) / (time + 1)
        if follow:
            self.now = min(time, self.end)

    def _extend(self) -> bool:
        try:
            self.frames.append(next(self._future))
        except DivergenceError:
            self.diverges_after = self.end
            return False
        except StopIteration:
            return False
        return True
