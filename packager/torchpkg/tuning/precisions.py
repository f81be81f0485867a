"""What a lower precision costs on a data set, and which layers must stay in fp32 for that to be little enough."""

import bisect
import math
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from torchpkg import _native
from torchpkg.errors import InputError
from torchpkg.runner.process import Options
from torchpkg.system import process
from torchpkg.system.cache import scratch
from torchpkg.system.progress import log, step
from torchpkg.tuning.settings_space import RUNNER_PRECISIONS
from torchpkg.tuning.space import Space

_SAMPLES_FOR_RANKING = 4
_MOST_GROUPS = 32

# The runner's report on a data set, with these layers in fp32.
Evaluate = Callable[[Path, Sequence[str]], dict[str, Any]]


def worst_error(accuracy: dict[str, Any]) -> float:
    error = accuracy["max_relative_error"]
    return math.inf if error is None else float(error)


def layers_to_keep(
    run: Callable[[Options], dict[str, Any]],
    space: Space,
    rewrites: Sequence[str],
    dataset: Path,
    max_error: float,
    seconds: float,
) -> dict[str, list[str]]:
    """For each precision of the space that needs some. `run` gives the runner's report with those options."""

    def evaluate(kind: str, samples: Path, kept: Sequence[str]) -> dict[str, Any]:
        allowed = ",".join(name for name in rewrites if name != "int8-conv" or name == kind)
        options = {"precision": kind.removesuffix("-conv"), "rewrites": allowed, "dataset": samples}
        return run({**options, "keep-fp32": ",".join(kept) or None})

    kinds = [str(name) for name in space.knobs.get("precision", ()) if name in RUNNER_PRECISIONS]
    kinds += ["int8-conv"] if "int8" in space.knobs.get("conv", ()) else []
    deadline, kept = time.monotonic() + seconds, {}
    for number, kind in enumerate(kinds):
        share = (deadline - time.monotonic()) / (len(kinds) - number)
        try:
            with step(f"Running the data set in {kind}"):
                layers = _Sparing(partial(evaluate, kind), dataset, max_error).layers(share)
        except InputError:
            # A bad sample fails here too. A precision that does not apply fails in its trials.
            run({"dataset": dataset})
            continue
        if layers:
            log.info("In %s, these stay in fp32: %s", kind, ", ".join(layers))
            kept[kind] = layers
    return kept


@dataclass(frozen=True)
class _Sparing:
    evaluate: Evaluate
    dataset: Path
    max_error: float

    def layers(self, seconds: float) -> list[str]:
        """The fewest that bring the error within the limit, those that lose most first. None if that takes all."""
        try:
            with process.until(time.monotonic() + seconds):
                return self._search(seconds)
        except process.OutOfTime:
            log.warning("The budget is too short to find the layers that lose most. Raise it, or use fewer samples.")
            return []

    def _search(self, seconds: float) -> list[str]:
        whole = self.evaluate(self.dataset, [])
        lowered = [
            layer["name"] for layer in whole["optimization"]["layers"] if _native.is_lower_precision(layer["kernel"])
        ]
        names = list(dict.fromkeys(name for name in lowered if name and "," not in name))
        if worst_error(whole["dataset"]) <= self.max_error or len(names) < 2:
            return []
        with scratch() as few:
            for number, each in enumerate(whole["dataset"]["worst"][:_SAMPLES_FOR_RANKING]):
                shutil.copyfile(self.dataset / each["sample"], few / f"{number}{Path(each['sample']).suffix}")
            groups = self._ranked(names, few, seconds / 2)

        def first(count: int) -> list[str]:
            return [name for group in groups[:count] for name in group]

        def suffices(count: int) -> bool:
            return worst_error(self.evaluate(self.dataset, first(count))["dataset"]) <= self.max_error

        count = bisect.bisect_left(range(len(groups)), True, lo=1, key=suffices)
        return first(count) if count < len(groups) else []

    def _ranked(self, names: list[str], few: Path, seconds: float) -> list[list[str]]:
        """Each group is tried alone in the lower precision. Neighbours share a group when time is short."""

        def loss(group: Sequence[str]) -> float:
            return worst_error(self.evaluate(few, [name for name in names if name not in group])["dataset"])

        started = time.monotonic()
        self.evaluate(few, [])
        count = int(max(2, min(len(names), _MOST_GROUPS, seconds / (time.monotonic() - started))))
        groups = [names[len(names) * n // count : len(names) * (n + 1) // count] for n in range(count)]
        return sorted(groups, key=loss, reverse=True)
