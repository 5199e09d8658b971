"""Run benchmarks by name, on one thread, and print Markdown tables."""

import argparse
import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_limits

from . import (
    browser,
    imports,
    minilm,
    notebooks,
    panels,
    scaling,
    small_network,
    softmax,
    sparse_epoch,
    tables,
)
from .timing import PEERS

USUAL = {
    "small": (PEERS, small_network.one_seed),
    "seeds": (PEERS, small_network.many_seeds),
    "epoch": (PEERS, sparse_epoch.run),
    "softmax": (PEERS, softmax.run),
    "slider": (PEERS, browser.slider),
    "play": (browser.RATES, browser.play),
    "drags": (browser.RATES, browser.drags),
    "first": (browser.FIRST, browser.first_picture),
    "panels": (panels.RESPONSES, panels.responses),
    "black_box": (PEERS, panels.black_box),
    "imports": (imports.COLUMNS, imports.run),
}
SLOW = {
    "notebooks": (notebooks.COLUMNS, notebooks.run),
    "reviews": (notebooks.BESIDE, notebooks.beside_the_release),
    "minilm": (PEERS, minilm.against_peers),
    "lesson13": (minilm.COLUMNS, minilm.lesson),
    "memory": (browser.MEMORY, browser.memory),
    "scaling": (scaling.COLUMNS, scaling.run),
    "solvers": (softmax.SOLVERS, softmax.solvers),
    "tables": (tables.COLUMNS, tables.run),
}


def machine():
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = found[1] if found else platform.machine()
    libraries = [f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn")]
    return (
        f"{processor}, {os.cpu_count()} cores, one thread; {platform.system()}, "
        f"Python {platform.python_version()}, {', '.join(libraries)}."
    )


def show(cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    known = USUAL | SLOW
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    offer = f"by default {', '.join(USUAL)}; only when named: {', '.join(SLOW)}"
    parser.add_argument("names", nargs="*", default=list(USUAL), help=offer)
    names = parser.parse_args().names
    if unknown := [name for name in names if name not in known]:
        parser.error(f"{unknown[0]} is unknown. Choose from: {', '.join(known)}.")
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for subprocesses
    print(machine())
    header = None
    with threadpool_limits(1):
        for columns, rows in map(known.get, names):
            if columns != header:
                print()
                show(header := columns)
                show(["---"] * len(columns))
            for row in rows():
                show(row)


if __name__ == "__main__":
    main()
