import numpy as np
import pytest

from torchpkg import InputError
from torchpkg.comparison.ratios import speedup
from torchpkg.runner.answers import agreement, relative_error, require_judgeable, strict_agreement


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


@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
def test_the_relative_error_is_that_of_the_worst_output_at_any_size(size):
    boxes, scores = np.full(4, 200.0), size * np.array([0.3, 0.4])
    assert relative_error((boxes, 1.5 * scores), (boxes, scores)) == pytest.approx(0.5)


def test_two_runs_of_one_model_must_have_the_same_types_and_keys():
    ones = np.ones(3, np.float32)
    assert strict_agreement({"a": ones}, {"a": ones + 1e-6}).agrees
    assert "float16" in strict_agreement(ones.astype(np.float16), ones).detail
    assert not strict_agreement({"a": ones}, {"b": ones}).agrees


@pytest.mark.parametrize("reference", [None, (), np.zeros((0, 4)), (np.ones(2), np.full(2, np.nan)), np.inf])
def test_a_reference_that_shows_nothing_is_refused(reference):
    with pytest.raises(InputError, match="nothing to judge"):
        require_judgeable(reference, "the model")


@pytest.mark.parametrize("tolerance", [np.nan, np.inf])
def test_a_tolerance_that_passes_anything_is_refused(tolerance):
    with pytest.raises(InputError, match="would pass anything"):
        agreement(1.0, 2.0, tolerance)
