import shutil
import subprocess
import sys

import pytest

from support.data import DEMO, DEMO_WORDS, REPOSITORY


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository with what a commit of this working tree would hold."""
    folder = tmp_path_factory.mktemp("checkout")
    shutil.copytree(REPOSITORY / "ros2_ws" / "src", folder / "ros2_ws" / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / name, folder)
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "test"],
    ):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return folder


def test_pip_installs_a_working_command_with_its_model_from_a_git_url(checkout, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    programs, isolated = tmp_path / "venv" / "bin", ["env", "-u", "PYTHONPATH", "NUMBA_OPT=0"]  # it compiles sooner
    subprocess.run(
        [*isolated, programs / "pip", "install", "--quiet", "--no-compile", f"git+{checkout.as_uri()}"], check=True
    )
    output = subprocess.check_output([*isolated, programs / "avkws", "spot", DEMO], cwd=tmp_path, text=True)
    assert [line.removeprefix(str(DEMO)).split()[0] for line in output.splitlines()] == DEMO_WORDS
    for command, cause in ((["listen", "--microphone", "no such"], "Input devices"), (["train"], "pip install")):
        result = subprocess.run([*isolated, programs / "avkws", *command], capture_output=True, text=True)
        assert cause in result.stderr
