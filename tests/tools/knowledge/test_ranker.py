from zlib import crc32

from kefu_tools.knowledge.ranker import Ranker, Texts
from kefu_tools.knowledge.spelling import Speller


def worded(*texts):
    return Texts.of(texts, lambda text: {crc32(word.encode()): 1 for word in text.split()}, None)


def test_a_word_that_tells_labels_apart_counts_for_more_than_those_they_share():
    texts = worded("soft blue mattress price", "soft blue mattress size", "what size", "delivery")
    ranker = Ranker(texts, ["price", "size", "size", "delivery"], meaning=0.5, ridge=0.3)
    best, *_ = ranker.rank(worded("size"))
    assert (best.label, [row for row, _ in best.nearest]) == ("size", [2, 1])
    assert [standing.score for standing in ranker.rank(worded(""))] == [0, 0, 0]


def test_only_an_unknown_word_that_is_a_slip_away_is_mended():
    words = {"return", "policy", "polite"}
    speller = Speller(words.__contains__, lambda word: words)
    assert speller.mended("Your RETRUN polcy, polite giraffe X1polcy") == "Your return policy, polite giraffe X1polcy"
