import json
from pathlib import Path

import pytest

from benchmarks.openings import MESSAGES, PROJECT, choose, main, read_lines
from tests.agent.comparison.test_shipped import examples_near
from tests.loopback import Loopback, failure

INVENTED = [{"id": f"m{number}", "text": f"hi, this is {{name}}, message {number}"} for number in range(70)]


def write(name, lines):
    Path(name).write_text("".join(json.dumps(line) + "\n" for line in lines))


def openings(*arguments):
    write("messages.jsonl", INVENTED)
    return main([*arguments, "--messages", "messages.jsonl"])


def test_the_sample_is_the_same_in_any_order_and_tuning_never_meets_it():
    sample, rest = choose(INVENTED, tuning=False), choose(INVENTED[::-1], tuning=True)
    assert (len(sample), len(rest), len({line["id"] for line in sample + rest})) == (60, 10, 70)


@pytest.mark.slow
def test_playing_goes_on_after_the_model_failed(monkeypatch):
    monkeypatch.setenv("KEFU_REPLIES__MODE", "checked")
    with Loopback(["Hello.", failure(401)], respond="Hello again.") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        with pytest.raises(SystemExit):
            openings("play", "replies.jsonl", "--model", "mock", "--limit", "2")
        assert openings("play", "replies.jsonl", "--model", "mock", "--limit", "2") == 0
    lines = read_lines(Path("replies.jsonl"))
    assert [line["reply"] for line in lines] == ["Hello.", "Hello again."]
    assert lines[0]["text"].startswith("hi, this is Alex Chen")


def test_a_score_counts_what_helps_or_asks_and_needs_every_label(capsys):
    labels = ["helps"] * 40 + ["asks"] * 11 + ["beside"] * 9
    lines = [line | {"label": label} for line, label in zip(choose(INVENTED, tuning=False), labels, strict=True)]
    write("labels.jsonl", lines)
    assert openings("score", "labels.jsonl") == 0
    assert "51 of 60, 85%" in capsys.readouterr().out
    write("labels.jsonl", lines[:51])
    with pytest.raises(SystemExit):
        openings("score", "labels.jsonl")
    assert "9 replies lack a label" in capsys.readouterr().err


def test_replies_are_never_written_into_the_project(capsys):
    with pytest.raises(SystemExit):
        openings("play", str(PROJECT / "replies.jsonl"))
    assert "inside the project" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.skipif(not MESSAGES.exists(), reason="the public messages are not beside this checkout")
def test_no_worked_example_is_nearly_a_message_of_the_sample():
    if near := examples_near(line["text"] for line in choose(read_lines(MESSAGES), tuning=False)):
        pytest.fail(f"Reword or remove these worked examples: {near}", pytrace=False)
