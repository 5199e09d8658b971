"""`read_table` beside pandas' `read_csv`, each in a new process with 2 GB of address space."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from .timing import duration

COLUMNS = ["Table", "File", "nnkit", "pandas", "Time", "Memory", "Must"]
# Linux only. VmHWM is the peak; unlike ru_maxrss it does not start from the parent's.
CHILD = """
import os, re, resource, sys, time
os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"  # pyarrow's own reserves 1 GB, used or not
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
from pandas import read_csv
from nnkit.datasets import read_table

def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024

before, start = peak(), time.perf_counter()
{}(sys.argv[1])
print(time.perf_counter() - start, peak() - before)
"""


def measure(reader, path):
    """Seconds, and bytes beyond the imports. Both are NaN if it fails."""
    run = subprocess.run([sys.executable, "-c", CHILD.format(reader), path], capture_output=True)
    return [np.nan, np.nan] if run.returncode else [float(word) for word in run.stdout.split()]


def cost(seconds, peak):
    return "fails" if np.isnan(seconds) else f"{duration(seconds)}, {peak / 1e6:.0f} MB"


def tables():
    """A name, 100,000 rows, and how often they are repeated."""
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(100_000, 9))).add_prefix("x")
    numbers["y"] = rng.choice(["oak", "elm", "ash"], len(numbers))
    digits = pd.DataFrame(rng.integers(100, 1000, (100_000, 25))).add_prefix("x")
    digits["x0"] %= 10
    yield "200,000 × 10", numbers.round(7), 2
    yield "2,000,000 × 10, the most rows", numbers.round(7), 20
    yield "2,000,000 × 25, the most cells", digits, 20


def run():
    for name, table, repeats in tables():
        with TemporaryDirectory() as folder:
            path = Path(folder) / "table.csv"
            header, _, rows = table.to_csv(index=False).partition("\n")
            path.write_text(f"{header}\n{rows * repeats}")
            size = path.stat().st_size
            ours, theirs = np.array([measure(each, path) for each in ["read_table", "read_csv"]])
        time, memory = ours / theirs
        goal = f"under 2 GB {'met' if np.isfinite(ours).all() else 'missed'}"
        ratios = [f"{ratio:.1f}×" if np.isfinite(ratio) else "" for ratio in (time, memory)]
        yield [name, f"{size / 1e6:.0f} MB", cost(*ours), cost(*theirs), *ratios, goal]
