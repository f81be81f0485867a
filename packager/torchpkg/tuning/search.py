"""The loop: propose, prepare, check the answer, measure, record. Then the best is measured afresh."""

import itertools
import math
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal, Protocol

from torchpkg.comparison.ratios import LEAST_ROUNDS, Speedup, speedup
from torchpkg.errors import InputError
from torchpkg.system.process import OutOfTime, in_parallel
from torchpkg.system.progress import log, step
from torchpkg.tuning.budget import Budget
from torchpkg.tuning.journal import Journal, Status, Trial
from torchpkg.tuning.proposals import guided
from torchpkg.tuning.space import Config, Space, key_of

Strategy = Literal["auto", "exhaustive", "optuna"]

DEFAULT: Config = {}
MOST_EXHAUSTED = 32
_FINALISTS = 3
_FINAL_ROUNDS = 2
_CONFIRMING_ROUNDS = 9  # the fewest in which one stray round does not hide a gain
_MOST_ROUNDS = 99
_LEAST_LAST, _USUAL_LAST = 2 * LEAST_ROUNDS + 1, _FINALISTS * _FINAL_ROUNDS + 2 * _CONFIRMING_ROUNDS  # measurements


class TrialFailure(Exception):
    def __init__(self, status: Status, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class Subject(Protocol):
    """Both methods raise TrialFailure."""

    jobs: int  # how many can be prepared at once

    def prepare(self, config: Config) -> None: ...

    def measure(self, config: Config) -> float:
        """Runs a new process, and checks its answer. Lower is better."""


@dataclass(frozen=True, kw_only=True)
class Limits:
    budget: float | None = None  # seconds
    trials: int | None = None
    strategy: Strategy = "auto"
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class Outcome:
    trials: list[Trial]  # a trial's number is its place here
    size: int | None  # of the space
    resumed: int
    best: int | None = None
    best_cost: float | None = None  # this and the next are from the fresh measurement
    default_cost: float | None = None
    speedup: Speedup | None = None  # None also where the default itself fails
    seconds_lacking: float | None = None  # where the budget ended before the best could be held against the default

    @property
    def gains(self) -> bool:
        return self.speedup is not None and self.speedup.low > 1

    @property
    def verdict(self) -> str:
        if self.seconds_lacking is not None:
            more = math.ceil(self.seconds_lacking)
            return f"The budget ended before it could be measured against the default. Give --budget {more} s more."
        if self.speedup is None:
            return "There is no default to compare it with."
        if self.gains:
            return f"Measured afresh, it is {self.speedup} as fast as the default."
        how = "slower" if self.speedup.significant else "within the noise"
        return f"No gain: measured afresh against the default, it is {self.speedup}, which is {how}."


class Search:
    def __init__(
        self, subject: Subject, journal: Journal, limits: Limits, report: Callable[[int, Trial], None], started: float
    ) -> None:
        """`started`, by time.monotonic(), is when the budget began to run."""
        self._subject, self._journal, self._limits, self._report = subject, journal, limits, report
        self._budget = Budget(limits.budget, started)
        self._used_the_budget = False
        self._trials: list[Trial] = []
        self._costs: dict[str, float] = {}

    def run(self, space: Space | Sequence[Config]) -> Outcome:
        listed = space.listed() if isinstance(space, Space) else list(space)
        if listed == []:
            raise InputError("There is no configuration to try.", "Add some, or loosen the constraints.")
        known = set(self._journal.trials)
        self._explore(self._proposals(space, listed), len(listed) if listed else None)
        resumed = sum(key_of(trial.config) in known for trial in self._trials)
        size = len(listed) if listed else None
        with step("Measuring the best afresh, in turns with the default"):
            while (best := self._final()) is not None:
                try:
                    ours, default = self._confirm(self._trials[best].config)
                except TrialFailure as failure:
                    self._disqualify(best, failure)
                    continue
                is_judged = len(default) >= LEAST_ROUNDS
                lacking = self._budget.cost_of(_LEAST_LAST - 2 * len(ours)) - min(0, self._budget.left)
                return Outcome(
                    trials=self._trials,
                    size=size,
                    resumed=resumed,
                    best=best,
                    best_cost=statistics.median(ours) if ours else self._trials[best].cost,
                    default_cost=statistics.median(default) if default else None,
                    speedup=speedup(default, ours) if is_judged else None,
                    seconds_lacking=lacking if len(ours) < LEAST_ROUNDS else None,
                )
        return Outcome(trials=self._trials, size=size, resumed=resumed)

    def _proposals(self, space: Space | Sequence[Config], listed: list[Config] | None) -> Iterator[Config]:
        strategy = self._limits.strategy
        if not isinstance(space, Space):
            return iter(space)
        if listed is None and strategy == "exhaustive":
            raise InputError("The space is too large to exhaust.", "Leave --strategy out.")
        if listed and (strategy == "exhaustive" or (strategy == "auto" and len(listed) <= MOST_EXHAUSTED)):
            return iter(listed)
        for trial in self._journal.trials.values():
            if space.has(trial.config):
                self._take(trial)
        return guided(space, listed, self._costs, self._limits.seed)

    def _explore(self, proposals: Iterator[Config], size: int | None) -> None:
        log.info("Searching %s configurations", f"{size:,}" if size else "very many")
        longest = 0.0  # that a batch's preparing has taken
        while batch := list(itertools.islice(proposals, self._room())):
            new = {key: config for config in batch if (key := key_of(config)) not in self._journal.trials}
            # Until one trial is right there is nothing to report, so only the budget's end stops the search.
            has_result = any(trial.cost is not None for trial in self._trials)
            reserve = self._budget.reserve(_LEAST_LAST, _USUAL_LAST, _FINALISTS) if has_result else 0
            if new and self._trials and self._budget.left - reserve < longest + self._budget.cost_of(len(new)):
                self._used_the_budget = True
                return
            try:
                with self._budget.stopping_programs(reserve) if self._trials else nullcontext():
                    longest = max(longest, self._try(batch, new))
            except OutOfTime:
                log.info("A trial was stopped to keep the budget, and is not counted")
                self._used_the_budget = True
                return

    def _try(self, batch: list[Config], new: dict[str, Config]) -> float:
        """Gives the seconds of preparing. All compilers have ended before anything is timed."""
        started = time.monotonic()
        tasks = [partial(self._failure_of_preparing, config) for config in new.values()]
        unprepared = dict(zip(new, in_parallel(tasks, self._subject.jobs), strict=True))
        seconds = time.monotonic() - started
        for config in batch:
            if key_of(config) not in self._journal.trials:
                self._journal.record(self._trial_of(config, unprepared[key_of(config)]))
            self._take(self._journal.trials[key_of(config)])
        return seconds

    def _room(self) -> int:
        """How many more to propose now."""
        left = self._subject.jobs if self._limits.trials is None else self._limits.trials - len(self._trials)
        return max(0, min(self._subject.jobs, left))

    def _measure(self, config: Config) -> float:
        started = time.monotonic()
        cost = self._subject.measure(config)
        self._budget.note(time.monotonic() - started)
        return cost

    def _failure_of_preparing(self, config: Config) -> TrialFailure | None:
        try:
            self._subject.prepare(config)
        except TrialFailure as failure:
            return failure
        return None

    def _trial_of(self, config: Config, failure: TrialFailure | None) -> Trial:
        try:
            if failure:
                raise failure
            return Trial(dict(config), "ok", self._measure(config))
        except TrialFailure as failed:
            return Trial(dict(config), failed.status, detail=str(failed))

    def _take(self, trial: Trial) -> None:
        self._costs[key_of(trial.config)] = math.inf if trial.cost is None else trial.cost
        self._trials.append(trial)
        self._report(len(self._trials) - 1, trial)

    def _disqualify(self, number: int, failure: TrialFailure) -> None:
        """One that fails only sometimes must not win either."""
        self._trials[number] = Trial(self._trials[number].config, failure.status, detail=str(failure))
        self._journal.record(self._trials[number])
        self._report(number, self._trials[number])

    def _final(self) -> int | None:
        """The best of many noisy times is partly luck, so the first few meet again."""
        while ranked := sorted((t.cost, n) for n, t in enumerate(self._trials) if t.cost is not None):
            costs: dict[int, list[float]] = {number: [] for _, number in ranked[:_FINALISTS]}
            try:
                with self._budget.stopping_programs(self._budget.reserve(_LEAST_LAST, 0, 0)):
                    for number in costs:
                        self._subject.prepare(self._trials[number].config)
                    for turn, number in enumerate([*costs] * _FINAL_ROUNDS if len(costs) > 1 else ()):
                        if not self._budget.allows(len(costs) * _FINAL_ROUNDS - turn + _LEAST_LAST):
                            return ranked[0][1]
                        costs[number].append(self._measure(self._trials[number].config))
            except OutOfTime:
                return ranked[0][1]
            except TrialFailure as failure:
                self._disqualify(number, failure)
                continue
            return min(costs, key=lambda number: sum(costs[number]))
        return None

    def _confirm(self, best: Config) -> tuple[list[float], list[float]]:
        """What a search has left of its budget goes to more rounds."""
        ours: list[float] = []
        default: list[float] = []
        has_default = True
        with suppress(OutOfTime), self._budget.stopping_programs():
            self._subject.prepare(best)
            has_default = self._failure_of_preparing(DEFAULT) is None
            for round_number in range(_MOST_ROUNDS if self._used_the_budget else _CONFIRMING_ROUNDS):
                if not self._budget.allows(1 if round_number < LEAST_ROUNDS else 1.5):  # most of a round
                    break
                for config in (best, DEFAULT) if round_number % 2 else (DEFAULT, best):
                    if config is best:
                        ours.append(self._measure(best))
                    elif has_default:
                        try:
                            default.append(self._measure(DEFAULT))
                        except TrialFailure as failure:
                            log.warning("The default is %s: %s", failure.status, failure)
                            has_default = False
        whole = min(len(ours), len(default))
        return (ours[:whole], default[:whole]) if has_default else (ours, [])
