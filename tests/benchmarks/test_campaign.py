"""The campaign's zeros mean something only if it notices a missing guard."""

import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
@pytest.mark.parametrize(
    ("guard", "part", "fault"),
    [("commit-once", "races", "duplicate writes"), ("ownership", "random", "facts of another customer")],
)
def test_the_campaign_fails_with_a_guard_removed(guard, part, fault):
    # In a process of its own, since it forks and pytest's has threads.
    command = [sys.executable, "-m", "benchmarks.campaign", "--short", "--only", part, "--without", guard]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert run.returncode == 1
    assert re.search(rf"[1-9]\d* {fault}", run.stdout)
