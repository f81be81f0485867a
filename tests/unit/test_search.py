"""The search loop, on a subject whose costs are a formula."""

import itertools
import random
import time

import pytest

from torchpkg import InputError
from torchpkg.system import process
from torchpkg.tuning.journal import Journal
from torchpkg.tuning.search import Limits, Search, TrialFailure
from torchpkg.tuning.space import Space, key_of


class Bowl:
    """Cheapest at x=3, y=11. The default costs `default`."""

    jobs = 2

    def __init__(self, default=100, fails=None, noise=0):
        self.default, self.fails, self.noise = default, fails or (lambda config, calls: None), noise
        self.measured, self.preparing, self.chance = [], 0, random.Random(0)

    def prepare(self, config):
        self.preparing += 1
        time.sleep(0.001)
        self.preparing -= 1
        if self.fails(config, 0) == "uncompilable":
            raise TrialFailure("uncompilable", "no")

    def measure(self, config):
        assert self.preparing == 0
        self.measured.append(config)
        if status := self.fails(config, self.measured.count(config)):
            raise TrialFailure(status, "no")
        cost = 10 + (config["x"] - 3) ** 2 + (config["y"] - 11) ** 2 if config else self.default
        return cost * (1 + self.noise * self.chance.uniform(-1, 1))


def search(subject, space, fresh=False, started=None, **limits):
    journal = Journal("test", fresh=fresh)
    return Search(subject, journal, Limits(**limits), lambda *_: None, started or time.monotonic()).run(space)


SMALL = Space({"x": [1, 2, 3, 4], "y": [10, 11, 12]})
LARGE = Space({"x": range(16), "y": range(16)}, lambda config: config["x"] != config["y"])


def test_a_small_space_is_exhausted_and_its_best_is_measured_in_turns_with_the_default():
    subject = Bowl()
    outcome = search(subject, SMALL)
    assert len(outcome.trials) == outcome.size == 12 and outcome.trials[outcome.best].config == {"x": 3, "y": 11}
    assert outcome.gains and outcome.speedup.ratio == 10
    assert [bool(config) for config in subject.measured[-18:]] == [False, True, True, False] * 4 + [False, True]


def test_a_large_space_is_searched_within_its_constraints_and_nothing_twice():
    outcome = search(Bowl(), LARGE, trials=60)
    assert len({key_of(trial.config) for trial in outcome.trials}) == 60
    assert all(LARGE.has(trial.config) for trial in outcome.trials) and outcome.best_cost == 10


def test_the_guided_search_ends_when_nothing_is_left():
    assert len(search(Bowl(), SMALL, strategy="optuna").trials) == 12


@pytest.mark.parametrize("status", ["uncompilable", "crashed", "hung", "wrong"])
def test_a_failed_trial_is_recorded_and_cannot_win(status):
    outcome = search(Bowl(fails=lambda config, calls: status if config.get("y") == 11 else None), SMALL)
    assert [trial.status for trial in outcome.trials].count(status) == 4 and outcome.best_cost == 11


@pytest.mark.parametrize("sound_calls", [1, 5])
def test_one_that_fails_only_later_cannot_win_either(sound_calls):
    best = {"x": 3, "y": 11}
    outcome = search(
        Bowl(fails=lambda config, calls: "wrong" if config == best and calls > sound_calls else None), SMALL
    )
    assert outcome.best_cost == 11 and [t.config for t in outcome.trials if t.status == "wrong"] == [best]


def test_when_all_fail_there_is_no_winner():
    assert search(Bowl(fails=lambda config, calls: "crashed"), SMALL).best is None


def test_a_gain_within_the_noise_is_none():
    outcome = search(Bowl(default=10.2, noise=0.2), SMALL)
    assert not outcome.gains and "No gain" in outcome.verdict


@pytest.mark.parametrize("space", [SMALL, LARGE])
def test_an_interrupted_search_goes_on_without_repeating_itself(space):
    calls = itertools.count()

    def interrupt(config, times):
        if times and next(calls) == 7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        search(Bowl(fails=interrupt), space)
    with Journal("test", fresh=False).path.open("ab") as journal:
        journal.write(b'\n{"config": {"x"')  # as a kill leaves it
    subject = Bowl()
    outcome = search(subject, space, trials=12)
    assert outcome.resumed == 7 and len(subject.measured) == 5 + 6 + 18
    assert search(Bowl(), space, trials=12, fresh=True).resumed == 0


def test_a_spent_budget_ends_the_search():
    assert len(search(Bowl(), LARGE, budget=5, started=time.monotonic() - 6).trials) == Bowl.jobs


@pytest.mark.parametrize("measurements", [5, 16, 30, 60, 200])
def test_the_budget_is_kept_within_a_tenth(monkeypatch, measurements):
    """The clock is the test's own: a measurement takes about a second on it."""
    now, chance = [1000.0], random.Random(1)
    monkeypatch.setattr(time, "monotonic", lambda: now[0])

    def tick(config, calls):
        now[0] += chance.uniform(0.9, 1.1) if calls else 0

    outcome = search(Bowl(default=500, fails=tick), LARGE, budget=measurements)
    assert now[0] - 1000 == pytest.approx(measurements, rel=0.1, abs=1)
    assert outcome.gains == (measurements > 5) and ("Give --budget" in outcome.verdict) == (measurements == 5)


def test_a_trial_that_would_overrun_the_budget_is_stopped_and_not_called_hung():
    def hang(config, calls):
        if calls and config == {"x": 2, "y": 10}:
            process.run(["sleep", "600"])

    outcome = search(Bowl(fails=hang), SMALL, budget=1)
    assert [trial.status for trial in outcome.trials] == ["ok"] * 3


def test_an_empty_space_is_refused():
    with pytest.raises(InputError, match="no configuration"):
        search(Bowl(), Space({"x": [1]}, lambda config: False))
