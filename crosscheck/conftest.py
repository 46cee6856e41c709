"""These tests check the program's files and figures against other people's software."""

import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def earmark():
    def run(*args):
        program = Path(__file__).parents[1] / "bin/earmark-cli"
        return subprocess.run(
            [program, *args], check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    return run
