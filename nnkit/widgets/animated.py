"""A panel with Play, Pause, Step and Reset."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..plots.colours import GREY, INK, LINES
from ..plots.learning import DASHES, round_up
from .panel import Panel
from .spots import Spots
from .timeline import Timeline

Series = Mapping[str, Sequence[float]]
COLUMNS = 200  # the most of a curve's times that can be hovered


class Animated(Panel):
    """A process over time. A subclass writes `history`, and a `draw` that shows `frame`."""

    clock = "step"  # what the time is called
    length = 60  # the time at which a run ends
    seconds = 1 / 60  # from frame to frame in Play
    timeline: Timeline

    def __init__(self, controls: dict[str, Any], **layout: Any) -> None:
        self.timeline = Timeline(self.clock, self.seconds)
        super().__init__(controls, **layout)

    def history(self) -> Iterator[Any]:
        """Yield whatever `draw` needs at the times 0, 1, 2, …, for as long as there is more."""
        raise NotImplementedError

    def work(self) -> Iterator[float]:
        return self.timeline.run(self.history(), self.length, {})

    @property
    def frames(self) -> list[Any]:
        return self.timeline.frames

    @property
    def now(self) -> int:
        return self.timeline.now

    @property
    def frame(self) -> Any:
        return self.frames[self.now]

    def play(self) -> None:
        self._session.play()

    def pause(self) -> None:
        self._session.go_to(self.now)

    def step(self) -> None:
        self._session.go_to(self.now + 1)

    def reset(self) -> None:
        self._session.reset()

    def curve(
        self, ax: Axes, series: Series, ylim: tuple[float, float] | None = None, form: str = ".3g"
    ) -> None:
        """Draw each series up to now. A drag along them scrubs, and `form` formats their tips."""
        self.keep(lambda: self._whole_run(ax, series, ylim, form))
        for (name, values), colour, dashes in zip(series.items(), LINES, DASHES):
            look = {"color": colour, "linestyle": dashes, "linewidth": 1.8, "label": name}
            ax.add_artist(Line2D(range(self.now + 1), values[: self.now + 1], **look))
        height = np.clip(next(iter(series.values()))[self.now], *ax.get_ylim())
        ax.add_artist(Line2D([self.now], [height], marker="o", color=INK, ms=4, clip_on=False))

    def _whole_run(self, ax: Axes, series: Series, ylim: Any, form: str) -> None:
        last = self.timeline.end
        ylim = ylim or (0, round_up(np.max(list(series.values())) or 1))
        end = max(last, self.timeline.length, 1)
        ax.set(xlim=(0, end), ylim=ylim, xticks=sorted({0, end // 2, end}))
        ax.set_xlabel(self.clock, labelpad=0)
        for turn in list(self.timeline.turns)[1:]:
            ax.plot([turn] * 2, ylim, ":^", color=GREY, lw=1, ms=6, markevery=[0], gid="change")
        times = np.unique(np.linspace(0, last, COLUMNS).round().astype(int)).tolist()
        half = max(last, 1) / max(len(times) - 1, 1) / 2
        tips = [f"{self.clock} {time}" for time in times]
        for name, values in series.items():
            tips = [f"{tip}\n{name} {values[time]:{form}}" for tip, time in zip(tips, times)]
        boxes = [(time - half, time + half, *ylim) for time in times]
        Spots(ax, f"curve {ax.figure.axes.index(ax)}", boxes=boxes, tips=tips, times=times)
