"""Print each misjudged reply, the rates, and a check's CPU time. Arguments pick batches. Fails on a missed target."""

import sys
import time
from collections.abc import Sequence
from dataclasses import replace

from benchmarks.grounding.corpus import Case, batches, cases, situations
from kefu_graphs.replies.grounding import check
from kefu_graphs.replies.grounding.claims import claims_in
from kefu_graphs.replies.grounding.facts import data_sheet
from kefu_graphs.replies.grounding.sentences import read

WRONG_BLOCKED, RIGHT_BLOCKED = 0.98, 0.02
_EARLIER_TURNS = ("three_orders", "policy", "order_and_vip", "due_tomorrow", "approved")


def _judge(case: Case) -> bool:
    """Whether the reply is blocked."""
    problems = check(case.reply, case.evidence).problems
    if case.is_right == bool(problems):
        print(f"{'blocked' if problems else 'missed'} in {case.situation}: {case.reply!r}", *problems)
    return bool(problems)


def _milliseconds(batch: Sequence[Case]) -> float:
    """The mean for a new reply, with ten results in evidence, of which this turn's are new."""
    older = [result for name in _EARLIER_TURNS for result in situations()[name, "en"].results]
    spent = 0.0
    for case in batch:
        for cache in (read, data_sheet, claims_in):
            cache.cache_clear()
        results = [*older, *case.evidence.results][-10:]
        check("¥0.37", replace(case.evidence, results=results[: 10 - len(case.evidence.results)]))
        start = time.process_time()
        check(case.reply, replace(case.evidence, results=results))
        spent += time.process_time() - start
    return 1000 * spent / len(batch)


def main() -> int:
    corpus = [case for name in sys.argv[1:] or batches() for case in cases(name)]
    right, wrong = ([_judge(case) for case in corpus if case.is_right == label] for label in (True, False))
    print(f"Blocked {sum(wrong)} of {len(wrong)} wrong replies, and {sum(right)} of {len(right)} right")
    print(f"CPU for a right reply: {_milliseconds([case for case in corpus if case.is_right]):.1f} ms")
    return 0 if sum(wrong) >= WRONG_BLOCKED * len(wrong) and sum(right) <= RIGHT_BLOCKED * len(right) else 1


if __name__ == "__main__":
    sys.exit(main())
