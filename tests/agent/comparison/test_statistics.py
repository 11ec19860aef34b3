import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu.comparison import Price
from kefu.comparison.statistics import pass_all, sign_test, wilson
from kefu_graphs.outcomes import Usage


@pytest.mark.parametrize(
    ("passed", "count", "low", "high"), [(0, 10, 0, 0.2775), (8, 10, 0.4902, 0.9433), (10, 10, 0.7225, 1)]
)
def test_wilson_intervals_have_their_known_values(passed, count, low, high):
    assert wilson(passed / count, count) == pytest.approx((low, high), abs=1e-4)


@given(st.integers(0, 500), st.integers(1, 500))
def test_an_interval_holds_its_rate(failed, passed):
    rate = passed / (passed + failed)
    low, high = wilson(rate, passed + failed)
    assert 0 <= low < rate <= high <= 1


def test_pass_k_is_the_chance_that_every_one_of_k_trials_passes():
    trials = [[True, True, True], [True, True, False], [False, False, False]]
    assert [pass_all(trials, k) for k in (1, 2, 3)] == pytest.approx([5 / 9, 4 / 9, 1 / 3])


@pytest.mark.parametrize(("wins", "losses", "p"), [(0, 0, 1), (4, 4, 1), (6, 0, 2 / 64), (1, 9, 22 / 1024)])
def test_the_paired_test_is_exact_and_two_sided(wins, losses, p):
    assert sign_test(wins, losses) == p


def test_cached_tokens_cost_their_own_price_or_else_the_input_price():
    usage = Usage(input_tokens=1_000_000, cached_tokens=400_000, output_tokens=500_000)
    assert Price(input=1, output=4).of(usage) == 3
    assert str(Price(input=1, output=4, cached="0.1").of(usage)) == "2.64"
