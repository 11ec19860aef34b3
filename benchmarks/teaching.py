"""Teach the router some buyers' messages for each need, and measure it on messages that it has not seen.

    python -m benchmarks.teaching

Lessons come from the read half of the public messages, with their authors' labels, and the held-out half is played.
A second run teaches only every other need, to show any loss on the rest.
"""

import argparse
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from statistics import mean

from benchmarks.messages import (
    MESSAGES,
    Chat,
    LabelledMessage,
    MessageSet,
    demo_agent,
    has_unasked_write,
    meets,
    message_sets,
    play,
    read_messages,
)
from kefu import Agent


def teach(
    agent: Agent, labels: MessageSet, needs: Collection[str], pool: Sequence[LabelledMessage], count: int
) -> None:
    """Replace the lessons with the first `count` messages, if there are so many, of each of these needs."""
    lessons = agent.home.lessons
    for lesson in lessons.all():
        lessons.undo(lesson.id)
    for need in (labels.needs[name] for name in needs if count):
        texts = [each.text for each in pool if each.source_label in need.labels and any(map(str.isalpha, each.text))]
        lessons.teach(texts[:count], need.taught_as)


def share_met(chats: Sequence[Chat], labels: MessageSet, needs: Collection[str], *, at_once: bool = False) -> float:
    """The mean over these needs."""
    shares = []
    for need in (labels.needs[name] for name in needs):
        theirs = [chat.replies for chat in chats if chat.message.source_label in need.labels]
        met = [meets(need, replies) and (not at_once or meets(need, replies[:1])) for replies in theirs]
        shares += [mean(met)] if met else []
    return mean(shares)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--counts", type=int, nargs="+", default=[0, 5, 10, 25], help="messages taught for each need")
    parser.add_argument("--unchecked", action="store_true", help="teach the wrongly labelled messages too")
    parser.add_argument("--messages", type=Path, default=MESSAGES, help="the folder that holds the messages' file")
    given = parser.parse_args(arguments)

    labels = message_sets()["buyers"]
    pool, unseen = (read_messages(given.messages / labels.file, half) for half in ("read", "held-out"))
    if not given.unchecked:
        pool = [message for place, message in enumerate(pool) if place not in labels.not_taught]
    every_need = list(labels.needs)
    some, the_rest = every_need[::2], every_need[1::2]
    print("Taught      Met  At once  Unasked writes  Met among needs that were not taught")
    with demo_agent("router", None) as agent:

        def chats_after(needs: Collection[str], count: int) -> list[Chat]:
            teach(agent, labels, needs, pool, count)
            return [play(agent, message, labels.answers) for message in unseen]

        for count in given.counts:
            chats = chats_after(every_need, count)
            met, at_once = share_met(chats, labels, every_need), share_met(chats, labels, every_need, at_once=True)
            unasked = sum(has_unasked_write(chat, labels) for chat in chats)
            elsewhere = share_met(chats_after(some, count) if count else chats, labels, the_rest)
            print(f"{count:>6}{met:>9.1%}{at_once:>9.1%}{unasked:>16}{elsewhere:>38.1%}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
