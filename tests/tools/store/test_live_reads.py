"""The brief cache of a live shop's answers."""

import itertools

import pytest

from kefu_tools.store.live_reads import LiveReads


def test_an_answer_is_kept_briefly_and_never_used_for_a_write():
    now, answers = [0.0], itertools.count(1)
    reads = LiveReads(5, timer=lambda: now[0])

    def read():
        return reads.get("order", answers.__next__)

    assert [read(), read()] == [1, 1]
    now[0] = 5
    assert read() == 2
    with reads.pinned():
        assert [read(), read()] == [3, 3]
    assert read() == 4


def test_an_answer_that_a_write_overtook_is_not_kept():
    reads = LiveReads(5)

    def overtaken():
        reads.forget()
        return "old"

    assert [reads.get("order", overtaken), reads.get("order", lambda: "new")] == ["old", "new"]


def test_an_outage_stands_for_a_whole_write_and_no_longer():
    reads = LiveReads(5)
    with reads.pinned():
        for read in (lambda: 1 / 0, lambda: "up"):
            with pytest.raises(ZeroDivisionError):
                reads.get("order", read)
    assert reads.get("order", lambda: "up") == "up"
