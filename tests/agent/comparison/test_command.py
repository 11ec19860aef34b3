import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kefu.cli import app
from kefu_tools.contract.errors import KefuError
from tests.loopback import Loopback, failure


def kefu_compare(*arguments):
    return CliRunner().invoke(app, ["compare", *arguments], catch_exceptions=False)


@pytest.mark.slow
def test_the_command_prints_tables_and_failures_and_reports_again_with_no_model(monkeypatch):
    with Loopback(respond="Hello [there].") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        ran = kefu_compare("--model", "mock", "--split", "dev", "--kind", "lookup", "--limit", "2", "--failures")
    assert "4/4" in ran.stderr
    for part in ("< [answered] Hello [there].", "no tool called 2", "doing nothing", "tools against react"):
        assert part in ran.stdout
    again = kefu_compare("--report-only", "--price", "mock=1,2", "--json")
    assert float(json.loads(again.stdout)["splits"]["dev"]["rows"][0]["cost"]) == 0.00012
    assert Path("kefu-comparison/report.json").read_text("utf-8") == again.stdout


@pytest.mark.slow
def test_runs_that_could_not_reach_the_model_fail_the_command_and_wrong_answers_do_not(monkeypatch):
    chosen = ["tools", "--model", "mock", "--split", "dev", "--kind", "lookup", "--limit", "1"]
    with Loopback(["OK", "OK", failure(400)], respond="Hello.") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        down, again = kefu_compare(*chosen), kefu_compare(*chosen)
    assert (down.exit_code, "tools on mock could not run" in down.stderr) == (1, True)
    assert (again.exit_code, "no tool called" in again.stdout) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--price", "cheap"], "should be like"),
        (["--price", "1,2,3,4"], "should be like"),
        (["--kind", "poetry"], "No scenario has the kind poetry"),
        (["--seconds", "0"], "must be above 0"),
        (["--report-only"], "holds no runs"),
    ],
)
def test_a_mistake_in_the_command_is_named(arguments, complaint):
    with pytest.raises(KefuError, match=complaint):
        kefu_compare(*arguments)
