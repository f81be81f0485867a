"""Runs calls on an SDK, many to a file and many files to a process."""

import collections

import numpy as np
import torch

from operator_samples.archive import Program
from operator_samples.calls import Stored
from operator_samples.comparison import difference, leaves_of
from torchpkg import TorchpkgError

CALLS_IN_A_FILE = 64
REFUSALS = ("newer_pytorch", "unsupported_model")
UNSAVABLE = ("no step can stand for", "it holds", "the model writes", "do not take such values")
# PyTorch's module has them in the order of libtorch's numbers.
TYPES = list(dict.fromkeys(dtype for dtype in vars(torch).values() if isinstance(dtype, torch.dtype)))


class Trial:
    def __init__(self, start, folder, optimize="none"):
        """`start` gives a runner's process, and another after a crash."""
        self._start, self._served, self._path = start, start(), folder / "calls.pt2"
        self._optimize, self.layers = optimize, collections.Counter()

    def differences(self, pairs):
        """Yields (call, PyTorch's answer, how the runner's differs, the runner's) for those that do."""
        for start in range(0, len(pairs), CALLS_IN_A_FILE):
            yield from self._differences(pairs[start : start + CALLS_IN_A_FILE])

    def _run(self, pairs):
        program = Program(hides_first=self._optimize != "none", for_plan=self._optimize == "plan")
        for call, answer in pairs:
            program.add(call, answer)
        program.save(self._path)
        if self._optimize == "plan":
            return self._run_plan()
        self._served.open(self._path, optimize=self._optimize, threads=1)
        outputs = self._served.run()
        optimization = self._served.optimization()
        # The runner's own check would hide a step that is wrong.
        for dropped in optimization["dropped"][:1]:
            raise TorchpkgError(dropped["reason"], "", "dropped")
        self.layers.update(layer["operation"] for layer in optimization["layers"])
        return iter(outputs)

    def _run_plan(self):
        plan = self._path.with_suffix(".plan")
        self._served.open(self._path, threads=1)
        report = self._served.request("save-plan", plan=plan)
        # A step that is wrong would make it carry the model instead.
        if report["carries_model"] and not any(each in report["obstacles"][-1] for each in UNSAVABLE):
            raise TorchpkgError(report["obstacles"][-1], "", "dropped")
        if not report["carries_model"]:
            self.layers.update(layer["operation"] for layer in report["optimization"]["layers"])
        self._served.open(plan, threads=1)
        return iter(self._served.run(np.array(1)))

    def _differences(self, pairs):
        try:
            outputs = self._run(pairs)
        except TorchpkgError as error:
            if error.code in ("crashed", "illegal_instruction"):
                self._served = self._start()
            if len(pairs) == 1:
                kind = "NaN or infinity" if error.cause.endswith("error is inf") else "value"
                kind = kind if "differ from the plain" in error.cause else f"error {error.code}"
                yield *pairs[0], "refused" if error.code in REFUSALS else kind, error.cause
                return
            step = -(-len(pairs) // 4)
            for start in range(0, len(pairs), step):
                yield from self._differences(pairs[start : start + step])
            return
        for call, answer in pairs:
            wanted = leaves_of(answer)
            got = [(next(outputs), TYPES[next(outputs)] if isinstance(leaf, Stored) else None) for leaf in wanted]
            kinds = (difference(call.operator, *result, leaf) for result, leaf in zip(got, wanted, strict=True))
            if kind := next(filter(None, kinds), None):
                yield call, answer, kind, got
