"""The two ways to run a variant: as an operator in the SDK's runner, or as a program of its own."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from torchpkg.errors import InputError
from torchpkg.runner.answers import Agreement, agreement, require_judgeable
from torchpkg.runner.process import Options
from torchpkg.sdk.folder import Sdk
from torchpkg.system import process
from torchpkg.system.process import TimedOut
from torchpkg.tuning.search import TrialFailure
from torchpkg.tuning.trial_process import trial_runner

_TIME_LINE = re.compile(r"^time_us[:=] *([0-9]+\.?[0-9]*(?:e[-+]?[0-9]+)?)\s*$", re.MULTILINE)
_NAN = re.compile(r"\bnan\b", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


@dataclass(frozen=True, kw_only=True)
class AsOperator:
    sdk: Sdk
    operator: str
    inputs: Sequence[str]
    threads: int | None
    seconds: float
    timeout: float

    @property
    def options(self) -> Options:
        return {"optimize": "none", "threads": self.threads, "input": list(self.inputs)}

    def run(self, built: Path) -> tuple[Any, float]:
        """The answer, and the microseconds."""
        with trial_runner(self.sdk, self.timeout + self.seconds) as runner:
            runner.open({"operator": self.operator, "load-library": built, **self.options})
            report, answer = runner.request("run-and-bench", {"warmup": 3, "duration": self.seconds})
        return answer, 1000 * report["latency_ms"]["p50"]

    def check_reference(self, expected: Any) -> None:
        require_judgeable(expected, f"the reference for {self.operator}")

    def compare(self, answer: Any, expected: Any, tolerance: float) -> Agreement:
        return agreement(answer, expected, tolerance)


@dataclass(frozen=True, kw_only=True)
class AsProgram:
    """Its answer is what it prints. Its time is on a line `time_us: 14.9`, or else that of the whole process."""

    timeout: float

    def run(self, built: Path) -> tuple[Any, float]:
        started = time.perf_counter()
        try:
            finished = process.run([built], check=False, timeout=self.timeout)
        except TimedOut as error:
            raise TrialFailure("hung", f"no answer in {self.timeout:g} s") from error
        whole = 1e6 * (time.perf_counter() - started)
        if finished.status != 0:
            last_words = "".join(finished.stderr.strip().splitlines()[-1:])[:200]
            raise TrialFailure(
                "crashed" if finished.status < 0 else "wrong", f"it {finished.ending} {last_words}".strip()
            )
        timed = _TIME_LINE.search(finished.stdout)
        if timed and float(timed[1]) == 0:
            raise TrialFailure("wrong", "it printed a time of 0")
        return _TIME_LINE.sub("", finished.stdout), float(timed[1]) if timed else whole

    def check_reference(self, expected: Any) -> None:
        if not expected.strip() or _NAN.search(expected):
            raise InputError(
                f"The program prints {'a NaN' if expected.strip() else 'no answer'}, so a wrong variant would pass.",
                'Make it print its result, or a line such as "ok" once it has checked that itself.',
            )

    def compare(self, answer: Any, expected: Any, tolerance: float) -> Agreement:
        if _NUMBER.sub("0", answer).split() != _NUMBER.sub("0", expected).split():
            return Agreement(False, None, f"it printed {answer.strip()[:100]!r}")
        # Each number on its own scale, and a whole one exactly.
        for ours, theirs in zip(_NUMBER.findall(answer), _NUMBER.findall(expected), strict=True):
            whole = not re.search("[.eE]", ours + theirs)
            if ours != theirs and (whole or not np.isclose(float(ours), float(theirs), rtol=tolerance, atol=0)):
                return Agreement(False, None, f"it printed {ours[:40]} in place of {theirs[:40]}")
        return Agreement(True, None, "")
