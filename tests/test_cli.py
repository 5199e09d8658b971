import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import nnkit
from nnkit.cli import main

ROOT = Path(__file__).parents[1]
LESSONS = sorted(path.name for path in (ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb"))


def test_copying_never_overwrites_and_says_what_it_kept(tmp_path, capsys):
    (tmp_path / LESSONS[1]).write_text("my answers")
    assert main(["lab", "--copy-only", str(tmp_path)]) == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == LESSONS
    assert (tmp_path / LESSONS[1]).read_text() == "my answers"
    assert f"Kept your {LESSONS[1]}\nWrote {len(LESSONS) - 1} files" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "folder", "flags"),
    [
        ([], "nnkit-notebooks", []),
        (["--port", "9000"], "nnkit-notebooks", ["--port=9000"]),
        (["--no-browser", "my course", "--ip=::1"], "my course", ["--no-browser", "--ip=::1"]),
    ],
)
def test_jupyterlab_gets_the_first_lesson_and_only_the_users_flags(
    arguments, folder, flags, tmp_path, monkeypatch
):
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("jupyterlab.labapp.main", lambda argv: calls.append((Path.cwd(), argv)))
    main(["lab", *arguments])
    assert calls == [(tmp_path.resolve() / folder, [LESSONS[0], *flags])]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["--version"], 0, nnkit.__version__),
        (["--help"], 0, "figures"),
        (["lab", "a", "b"], 2, "unrecognized arguments: b"),
        (["figures", "--port=1"], 2, "unrecognized"),
        (["lab", __file__, "--copy-only"], 1, "Name another folder"),
    ],
)
def test_help_version_and_mistakes(arguments, code, message, capsys):
    with pytest.raises(SystemExit) as end:
        main(arguments)
    assert end.value.code == code and message in "".join(capsys.readouterr())


def test_figures_draws_every_committed_picture_and_keeps_a_readme(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    main(["figures", str(tmp_path)])
    committed = {path.name for path in (ROOT / "figures").iterdir()} - {"playground.png"}
    assert {path.name for path in tmp_path.iterdir()} == committed
    assert (tmp_path / "README.md").read_text() == "mine"
    for path in tmp_path.glob("*.png"):
        assert len(Image.open(path).getcolors(2**24)) > 50
        assert ElementTree.parse(path.with_suffix(".svg")).getroot().tag.endswith("svg")
        assert f"({path.name})" in (ROOT / "figures" / "README.md").read_text("utf-8")
    assert Image.open(tmp_path / "learning.gif").n_frames > 10


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_carries_the_course(route, tmp_path):
    def run(*command, **options):
        return subprocess.check_output(command, text=True, **{"cwd": tmp_path} | options)

    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("nnkit", "notebooks"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    pip, offline = (
        [sys.executable, "-m", "pip"],
        ["--no-deps", "--no-build-isolation", "--no-index"],
    )
    if route == "wheel":
        run(*pip, "wheel", *offline, str(source))
        package = str(next(tmp_path.glob("nnkit-*.whl")))
    else:
        if not shutil.which("git"):
            pytest.skip("git is not on the PATH")
        author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Test"]):
            run("git", *step, cwd=source)
        package = f"git+{source.as_uri()}"
    run(*pip, "install", *offline, "--no-compile", "--target", str(site), package)

    env = os.environ | {"PYTHONPATH": str(site), "NNKIT_REVIEWS": ""}
    code = """import nnkit, nnkit.cli
nnkit.cli.main(['lab', 'course', '--copy-only'])
print(nnkit.cli.notebooks()[0], nnkit.datasets.SAMPLE, nnkit.widgets.activation().error, sep='\\n')
print(len(nnkit.datasets.read_reviews(nnkit.datasets.SAMPLE)))"""
    _, lesson, sample, error, count = run(sys.executable, "-c", code, env=env).splitlines()
    assert Path(lesson).is_relative_to(site) and Path(sample).is_relative_to(site)
    assert (error, count) == ("None", "603") and list(site.glob("*/nnkit*"))
    assert sorted(path.name for path in (tmp_path / "course").iterdir()) == LESSONS
