"""Keeping a notebook's later cells from showing an earlier file's results."""

from typing import Any

from IPython import get_ipython

from .._support.checks import briefly


class Steps:
    """Cells that build on each other. The one that makes this is step 0; the others call `step`.

    After a cell has failed, its variables still hold what an earlier run left in them.
    """

    def __init__(self) -> None:
        self._finished = -1
        self.step(0)

    @briefly()
    def step(self, number: int) -> None:
        """Stop the running cell with one line, unless the step before it ran to its end."""
        if self._finished < number - 1:
            call = f"step({self._finished + 1})" if self._finished >= 0 else "Steps()"
            raise ValueError(f"Not run: the cell above with {call} failed, or must be run first.")
        self._finished = number
        shell = get_ipython()

        def after_the_cell(result: Any) -> None:
            shell.events.unregister("post_run_cell", after_the_cell)
            if result is None or not result.success:
                self._finished = number - 1

        if shell:
            shell.events.register("post_run_cell", after_the_cell)
