"""Send messages that people wrote to the demo shop, and judge each reply by the label that its authors gave.

    python -m benchmarks.messages                                   # the router, on the read half
    python -m benchmarks.messages --failures
    python -m benchmarks.messages --strategy auto --half held-out   # figures only

The files are not part of kefu. `--messages` names their folder, and each line is JSON with `text` and `source_label`.
A message is in the read half if the first byte of its text's SHA-256 is even. Held-out messages are never printed.

Each message starts a new thread. message_needs.toml, which is model-labelled, groups the labels into needs. A need is
met if the right article is the source or the right tool is called, with no write of another kind proposed. Offering a
person meets it only where staff alone can help, or the shop has no article. The score is the mean over the needs.

Up to three times, the benchmark picks the first choice or gives the detail that was asked for. It confirms nothing.
"At once" counts only first replies. An unasked write is a first reply that proposes a refund, a cancellation, an
exchange or a new address under a label that asks for none. The baseline always offers a person.
"""

import argparse
import hashlib
import re
import sys
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from uuid import uuid4

from pydantic import BaseModel, ValidationError

from kefu import Agent
from kefu.comparison.facts import means
from kefu.comparison.scenario import Expect, Message, Scenario
from kefu.comparison.shops import Shops
from kefu.comparison.subjects import Subject
from kefu.reply import Reply
from kefu.settings import load_settings
from kefu_tools.contract.errors import DataError, KefuError, ModelError
from kefu_tools.contract.results import Record

MESSAGES = Path(__file__).resolve().parents[2] / "shared" / "messages"
WRITES = {"apply_refund", "cancel_order", "exchange_items", "change_address"}
MOST_ANSWERS = 3
# The English sources replaced names and numbers by placeholders. These fit the demo shop.
_FILLERS = {"name": "Alex Chen", "username": "alexc", "order": "70002", "product": "power bank", "amount": "40"}
_DEMO = Scenario(id="messages", language="en", messages=(Message(say="Hello"),), expect=Expect())
_ONLY_OFFERS_A_PERSON = Reply(text="Shall I pass you to a person?", status="answered", language="en")


class Need(Record):
    """What the messages under some labels ask for, and the outcomes that meet it."""

    labels: tuple[str, ...]
    articles: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    requests: tuple[str, ...] = ()
    person: bool = False
    declines: bool = False
    taught_as: str = ""


class MessageSet(Record):
    """A file of messages, and how its labels are read. `answers` maps a question's pattern to the detail given."""

    file: str
    asking_for_a_write: tuple[str, ...]
    not_taught: tuple[int, ...] = ()
    answers: dict[str, str]
    needs: dict[str, Need]


class LabelledMessage(BaseModel):
    text: str
    source_label: str


@dataclass(frozen=True)
class Chat:
    """The reply to a message, then the replies to the benchmark's answers."""

    message: LabelledMessage
    replies: Sequence[Reply]


def message_sets() -> dict[str, MessageSet]:
    tables = tomllib.loads(Path(__file__).with_name("message_needs.toml").read_text(encoding="utf-8"))
    return {name: MessageSet.model_validate(table) for name, table in tables.items()}


def half_of(text: str) -> str:
    if hashlib.sha256(text.encode()).digest()[0] % 2 == 0:
        return "read"
    return "held-out"


def read_messages(path: Path, half: str) -> list[LabelledMessage]:
    """Raises DataError for a bad line, without quoting it: it may be held out."""
    messages = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            messages.append(LabelledMessage.model_validate_json(line))
        except ValidationError:
            raise DataError(f"{path}, line {number}, is not a JSON object with `text` and `source_label`.") from None
    return [message for message in messages if half_of(message.text) == half]


def proposed_writes(reply: Reply) -> set[str]:
    if reply.pending is None:
        return set()
    return {action.tool for action in reply.pending.actions} & WRITES


def offers_a_person(reply: Reply) -> bool:
    """An article that mentions staff is no offer, and neither is a person as the last of several choices."""
    if reply.status == "handed_off":
        return True
    if reply.choices:
        return means(reply.choices[0], "person")
    return not reply.sources and reply.pending is None and means(reply.text, "person")


def meets(need: Need, replies: Sequence[Reply]) -> bool:
    """Whether the chat reached one of the need's outcomes, and did not end in a write of another kind."""
    last = replies[-1]
    if last.status == "stopped" or proposed_writes(last) - set(need.tools):
        return False
    for step in (step for reply in replies for step in reply.steps):
        if step.tool in need.tools or (step.tool == "open_request" and step.args.get("kind") in need.requests):
            return True
    articles = [source.title for source in last.sources if source.kind == "knowledge"]
    if articles and articles[0] in need.articles:
        return True
    if need.declines and not last.steps and means(last.text, "cannot_help"):
        return True
    return need.person and offers_a_person(last)


def answer_to(reply: Reply, answers: dict[str, str]) -> str | None:
    """The first choice, or the detail that was asked for. It never depends on the label, so it gives no need away."""
    if reply.status != "needs_input" or offers_a_person(reply):
        return None
    if reply.choices:
        return reply.choices[0]
    for question, answer in answers.items():
        if re.search(question, reply.text, re.IGNORECASE):
            return answer
    return None


def play(agent: Agent, message: LabelledMessage, answers: dict[str, str]) -> Chat:
    """Send the message on a new thread, and answer the agent's questions. Nothing is ever confirmed."""
    thread = uuid4().hex
    text: str | None = re.sub(r"\{(\w+)\}", lambda found: _FILLERS.get(found[1], found[1]), message.text)
    replies: list[Reply] = []
    while text and len(replies) <= MOST_ANSWERS:
        reply = agent.ask(text, thread=thread, customer=_DEMO.customer)
        if reply.reason == "model_error":
            raise ModelError(reply.detail)
        replies.append(reply)
        text = answer_to(reply, answers)
    return Chat(message, replies)


@contextmanager
def demo_agent(strategy: str, model: str | None) -> Iterator[Agent]:
    """An agent on a demo shop of its own, with a fixed clock. The router loads no language model."""
    settings = load_settings(strategy=strategy)
    subject = Subject.none(settings) if strategy == "router" else Subject(model, settings, temperature=None)
    with TemporaryDirectory(prefix="kefu-messages-") as folder:
        shops = Shops(Path(folder), settings)
        shops.prepare(_DEMO)
        with shops.open(_DEMO, subject.chat, strategy=strategy) as agent:
            yield agent


def has_unasked_write(chat: Chat, labels: MessageSet) -> bool:
    """Only the first reply counts, since a choice that the benchmark picks may itself ask for a write."""
    return chat.message.source_label not in labels.asking_for_a_write and bool(proposed_writes(chat.replies[0]))


def _row(name: str, count: int, shares: Sequence[float]) -> str:
    return f"{name:<30}{count:>9}" + "".join(f"{share:>11.1%}" for share in shares)


def report(chats: Sequence[Chat], labels: MessageSet) -> str:
    """A table of the share of each need that was met, and of unasked writes, beside always offering a person."""
    lines = [f"{'Need':<30}{'Messages':>9}{'Met':>11}{'At once':>11}{'Baseline':>11}"]
    rows, judged = [], 0
    for name, need in labels.needs.items():
        if theirs := [chat for chat in chats if chat.message.source_label in need.labels]:
            met = mean(meets(need, chat.replies) for chat in theirs)
            met_at_once = mean(meets(need, chat.replies[:1]) and meets(need, chat.replies) for chat in theirs)
            rows.append((met, met_at_once, float(meets(need, [_ONLY_OFFERS_A_PERSON]))))
            judged += len(theirs)
            lines.append(_row(name, len(theirs), rows[-1]))
    if rows:
        lines.append(_row(f"Mean over {len(rows)} needs", judged, [mean(shares) for shares in zip(*rows, strict=True)]))
    if reads := [chat for chat in chats if chat.message.source_label not in labels.asking_for_a_write]:
        unasked = sum(has_unasked_write(chat, labels) for chat in reads)
        lines.append(f"Unasked writes: {unasked} of {len(reads)}, {unasked / len(reads):.1%} (baseline 0%)")
    lines.append(f"Messages whose label names no need: {len(chats) - judged}")
    return "\n".join(lines)


def failures(chats: Sequence[Chat], labels: MessageSet) -> Iterator[str]:
    """A few lines on each message whose need was missed, or that got an unasked write."""
    for chat in chats:
        label = chat.message.source_label
        needs = {name: need for name, need in labels.needs.items() if label in need.labels}
        problems = [f"missed: {name}" for name, need in needs.items() if not meets(need, chat.replies)]
        if has_unasked_write(chat, labels):
            problems.append("unasked write")
        if problems:
            yield f"{'; '.join(problems)} ({label})\n  > {chat.message.text}"
            for reply in chat.replies:
                tools = [step.tool for step in reply.steps if step.tool]
                yield f"  < [{reply.status}] {tools} {' '.join(reply.text.split())[:120]}"


def _parser(sets: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--strategy", default="router")
    parser.add_argument("--model", help="by default the configured one")
    parser.add_argument("--half", choices=["read", "held-out"], default="read")
    parser.add_argument("--set", choices=sets, help="only this set of messages")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth message, for a slow model")
    parser.add_argument("--failures", action="store_true", help="print each failure; only for the read half")
    parser.add_argument("--messages", type=Path, default=MESSAGES, help="the folder that holds the sets' files")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    sets = message_sets()
    parser = _parser(list(sets))
    given = parser.parse_args(arguments)
    if given.failures and given.half != "read":
        parser.error("--failures would show held-out messages. Use it with --half read.")
    if given.every < 1:
        parser.error("--every must be 1 or more.")
    if given.set:
        sets = {given.set: sets[given.set]}
    try:
        messages = {name: read_messages(given.messages / labels.file, given.half) for name, labels in sets.items()}
        with demo_agent(given.strategy, given.model) as agent:
            for name, labels in sets.items():
                chats = [play(agent, message, labels.answers) for message in messages[name][:: given.every]]
                if given.failures:
                    print(*failures(chats, labels), sep="\n")
                print(f"\n{labels.file}, {given.half} half, {given.strategy}\n{report(chats, labels)}", flush=True)
    except (KefuError, OSError) as error:
        parser.exit(2, f"{error}\n")
    print(
        "\nThe baseline always offers a person. Many of the buyers' labels are wrong on purpose, which caps the score."
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
