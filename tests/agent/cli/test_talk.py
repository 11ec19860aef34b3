import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from kefu.cli import main
from tests.loopback import Loopback, completion, failure, wire_call

REFUND = completion(calls=[wire_call("apply_refund", {"order_id": "88231", "kind": "quality", "reason": "broken"})])


@pytest.fixture
def kefu(opened, monkeypatch, capsys):
    """Runs the command against a loopback model. Returns what it printed, and its status or its error line."""

    def run(*arguments, script=(), typed=""):
        with Loopback(script) as server:
            monkeypatch.setenv("OPENAI_BASE_URL", server.url)
            monkeypatch.setenv("KEFU_MODEL", "mock")
            monkeypatch.setattr(sys, "argv", ["kefu", *arguments])
            monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
            with pytest.raises(SystemExit) as ended:
                main()
        return capsys.readouterr().out, ended.value.code

    return run


def test_a_refund_is_asked_for_confirmed_and_traced(kefu):
    out, _ = kefu("ask", "Refund 88231", "--thread", "t1", "--json", "--trace", script=[REFUND])
    pending = json.loads(out)["pending"]["id"]
    receipt, status = kefu("confirm", pending)
    assert (status, "¥1,999" in receipt) == (0, True)
    assert (
        kefu("decline", pending)[1] == f"Error: Confirmation {pending} was already confirmed, and has been carried out."
    )
    assert "Action: apply_refund" in kefu("trace", "t1")[0]
    kefu("trace", "t1", "--html", "trace.html")
    assert "apply_refund" in Path("trace.html").read_text("utf-8")
    assert kefu("erase", "--customer", "c1001")[0] == "Threads erased: 1\n"
    assert kefu("trace", "t1")[1] == "Error: There is no thread t1."


def test_the_chat_suggests_things_survives_an_empty_line_and_takes_a_typed_yes(kefu):
    out, status = kefu("chat", "--trace", script=[REFUND], typed="\n88231 坏了\n确认\n")
    assert status == 0
    assert all(part in out for part in ("Try:", "The message is empty", "Observation:", "退款已提交"))


def test_a_models_text_is_not_markup_and_cannot_move_the_cursor(kefu):
    assert kefu("ask", "Hi", script=[completion("[red]Hello[/blue]\x1b[J")])[0] == "[red]Hello[/blue][J\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("ask", "Hi"), "key"),
        (("ask", " "), "empty"),
        (("ask", "x" * 3000), "too long"),
        (("ask", "Hi", "--strategy", "magic"), "strategy"),
        (("confirm", "CF0"), "no confirmation"),
        (("init", "--empty"), "already holds the demo shop"),
    ],
)
def test_a_mistake_gets_one_line(kefu, arguments, cause):
    out, error = kefu(*arguments, script=[failure(401, "bad")])
    assert (out, cause in error, "\n" in error) == ("", True, False)


def test_an_empty_home_has_settings_that_load_and_needs_a_customer(kefu):
    kefu("init", "--empty", "--home", "shop")
    path = Path("shop/kefu.toml")
    lines = [line.removeprefix("# ") for line in path.read_text("utf-8").splitlines(True)[1:]]
    path.write_text("".join(line for line in lines if not line.startswith("agent =")), "utf-8")
    out, status = kefu("doctor", "--home", "shop", script=[completion("OK")])
    assert (status, "your own data" in out) == (0, True)
    assert "--customer" in kefu("ask", "Hi", "--home", "shop")[1]


@pytest.mark.slow
def test_doctor_plays_conversations_and_says_which_went_wrong(kefu):
    out, status = kefu("doctor", "--converse", script=[completion("OK")] * 20)
    assert (status, "FAIL  conversations: 0 of 5" in out, out.count("< [answered] OK")) == (1, True, 5)


def test_doctor_fails_on_a_wrong_key(kefu):
    out, status = kefu("doctor", script=[failure(401, "bad")])
    assert (status, "FAIL  model" in out) == (1, True)


def test_help_imports_no_langchain():
    code = "import sys, kefu.cli; print([name for name in sys.modules if name.startswith(('lang', 'sqlalchemy'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
