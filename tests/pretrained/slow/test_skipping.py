import os
import subprocess
import sys

from nnkit.cli import notebooks


def test_without_the_model_the_test_command_skips_the_notebook_by_name(tmp_path):
    lesson = notebooks()[13]
    env = os.environ | {"NNKIT_MODEL": str(tmp_path), "NNKIT_REQUIRE_MODEL": ""}
    command = [sys.executable, "-m", "pytest", "--nbval", "-n0", lesson]
    said = subprocess.check_output(command, cwd=lesson.parents[1], env=env, text=True)
    assert f"{lesson.name} needs MiniLM" in said and "passed" not in said
