"""What every part leans on and no lesson needs: checks, progress, the cache, sparse steps."""

import os
from pathlib import Path


def notebooks() -> list[Path]:
    """The lessons: inside the package when installed from a wheel, beside it in a clone."""
    package, pattern = Path(__file__).parents[1], "notebooks/[0-9][0-9]_*.ipynb"
    return sorted(package.glob(pattern)) or sorted(package.parent.glob(pattern))


def offline() -> bool:
    """Whether downloads are forbidden."""
    return os.environ.get("NNKIT_OFFLINE", "").lower() not in ("", "0", "false", "no")
