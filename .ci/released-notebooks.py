"""List the released notebooks whose code is neither in today's lesson nor in one listed before."""

from pathlib import Path

import nbformat


def code(path: Path) -> tuple[str, ...]:
    cells = nbformat.read(path, as_version=4).cells
    return tuple(cell.source for cell in cells if cell.cell_type == "code")


seen = {code(path) for path in Path("notebooks").glob("*.ipynb")}
for path in sorted(Path("tests/released").glob("*/*.ipynb")):
    if code(path) not in seen:
        seen.add(code(path))
        print(path)
