import numpy as np
import pytest

from torchpkg.comparison.ratios import speedup
from torchpkg.runner.answers import agreement, relative_error


@pytest.mark.parametrize(("rounds", "low", "high"), [(6, 1, 6), (9, 2, 8), (15, 4, 12), (20, 6, 15)])
def test_the_interval_has_the_ranks_of_the_sign_tests_table(rounds, low, high):
    result = speedup(range(1, rounds + 1), [1] * rounds)
    assert (result.low, result.ratio, result.high) == (low, (rounds + 1) / 2, high)


def test_equal_sides_are_seldom_called_different():
    chance = np.random.default_rng(0)
    called = [speedup(chance.lognormal(size=15), chance.lognormal(size=15)).significant for _ in range(1000)]
    assert 0 < np.mean(called) < 0.05


@pytest.mark.parametrize(
    ("actual", "expected", "agrees"),
    [
        ([100.0, 0.001], [100.0, 0.0], True),
        ([100.1, 0.0], [100.0, 0.0], False),
        ([np.nan, np.inf, 1.0], [np.nan, np.inf, 1.0], True),
        ([np.nan], [1.0], False),
        ([np.inf], [-np.inf], False),
        ([1000000], [1000001], False),
        ([[1.0]], [1.0], False),
        ([-3.4e38, 0.5, 0.7], [-3.4e38, 0.5, 0.5], False),
        ([-1e9, -1e9, -1e9, 0.7], [-1e9, -1e9, -1e9, 0.5], False),
        ([-9999.0, 0.1], [-9999.0, 0.0], False),
        ([-1.00001e9, 0.50001, 0.1], [-1e9, 0.5, 0.1], True),
        ([1e6 + 9, 2e6 + 9, 3e6 + 9, 12.0], [1e6, 2e6, 3e6, 3.0], True),  # what is left when huge terms cancel
    ],
)
def test_answers_agree_within_a_share_of_their_size(actual, expected, agrees):
    assert agreement({"x": (np.array(actual), "text")}, [np.array(expected), "text"]).agrees == agrees


def test_a_masked_logit_does_not_shrink_the_relative_error():
    assert relative_error(np.array([-1e9, 3.0, 4.5]), np.array([-1e9, 3.0, 4.0])) == pytest.approx(0.1)
