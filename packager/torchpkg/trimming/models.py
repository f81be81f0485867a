"""The models that a bundle is trimmed to: what they name, and whether the bundle gives their answers."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.runner.answers import leaves
from torchpkg.runner.process import Options, Reply, RunnerProcess
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import launcher_for
from torchpkg.system import process
from torchpkg.system.cache import is_offline
from torchpkg.system.progress import log, step

_RUNS_TO_SEE_CHANCE = 8
_FAULT = "Bundle without --trim-to, and report this to torchpkg."


@dataclass(frozen=True, kw_only=True)
class Model:
    path: Path
    operators: frozenset[str]
    inputs: Sequence[str]  # for the first of these
    methods: Sequence[str]  # that can be run

    @property
    def calls(self) -> list[Options]:
        main, *others = self.methods
        return [{"method": main, "input": list(self.inputs)}, *({"method": name} for name in others)]

    @property
    def inputs_as_options(self) -> list[str]:
        """Without the folders of .npy files."""
        return [f"{self.path.name}={re.sub(r'[^=]*/', '', each)}" for each in self.inputs]


@dataclass(frozen=True)
class Runtime:
    """An SDK or a bundle with a runner, and the libraries of operators that the models may need."""

    sdk: Sdk
    libraries: Sequence[Path]
    mode: str | None = None

    def ask(self, command: str, options: Options) -> Reply:
        """Each time in a new process, so that no call finds what an earlier one left."""
        options = {"load-library": list(self.libraries), "mode": self.mode, **options}
        with RunnerProcess(self.sdk, launcher_for(self.sdk, offline=is_offline())) as runner:
            return runner.open(options).request(command) if "model" in options else runner.request(command, options)


def inputs_by_model(models: Sequence[Path], inputs: Sequence[str]) -> dict[Path, list[str]]:
    """Each is MODEL=SPEC. With one model, SPEC is enough."""
    by_model: dict[Path, list[str]] = {model: [] for model in models}
    for given in inputs:
        for spell in (str, lambda model: model.name):
            if named := [model for model in models if given.removeprefix("./").startswith(f"{spell(model)}=")]:
                given = given.removeprefix("./").removeprefix(f"{spell(named[0])}=")
                break
        if len(owners := named or models) != 1:
            raise InputError(
                f"--input {given} does not say which model it is for.", f"Write it as in --input {models[0]}={given}."
            )
        by_model[owners[0]].append(given)
    return by_model


def read_model(whole: Runtime, path: Path, inputs: Sequence[str]) -> Model:
    try:
        report = whole.ask("operators", {"model": path.absolute()}).report
    except InputError as error:
        next_step = error.next_step.replace("--load-library", "--add")
        raise InputError(error.cause, next_step, error.code) from error
    if report["format"] == "aotinductor":
        raise InputError(
            f"{path} is machine code from AOTInductor, so what it calls cannot be listed.",
            "Trim to the program that torch.export.save writes, or bundle without --trim-to.",
        )
    with_example = report["methods_with_example"]
    main = "forward" if "forward" in report["methods"] else next(iter(with_example or report["methods"]))
    methods = list(dict.fromkeys([main, *with_example]))
    return Model(path=path, operators=frozenset(report["operators"]), inputs=inputs, methods=methods)


def check_answers(whole: Runtime, trimmed: Runtime, models: Sequence[Model]) -> None:
    tasks = [partial(_check_call, whole, trimmed, model.path, call) for model in models for call in model.calls]
    with step(f"Running {', '.join(model.path.name for model in models)} on the bundle and on the whole SDK"):
        process.in_parallel([*tasks, partial(_check_probes, trimmed)], process.usable_cores())


def _check_probes(trimmed: Runtime) -> None:
    if failed := [each for each in trimmed.ask("self-test", {}).report["probes"] if not each["passed"]]:
        raise TorchpkgError(f"The trimmed libtorch fails its {failed[0]['name']} probe: {failed[0]['detail']}", _FAULT)


def _check_call(whole: Runtime, trimmed: Runtime, path: Path, call: Options) -> None:
    """The runner calls plain libtorch and then its own rewrite, so one run tries both."""
    options = {"model": path.absolute(), **call, "threads": 1}
    try:
        expected = whole.ask("run", options)
    except InputError as error:
        raise InputError(
            f"{path} must run for the bundle to be checked. {error.cause}",
            f"{error.next_step} Here, that is --input {path}=SPEC.",
            error.code,
        ) from error
    if any(leaf.size and _not_finite(leaf) == leaf.size for leaf in leaves(expected.value)):
        raise InputError(
            f"An output of {path} has no finite number, so the bundle cannot be checked on it.",
            f"Give a real input with --input {path}=FILE.npy.",
        )
    try:
        actual = trimmed.ask("run", options)
    except TorchpkgError as error:
        next_step = error.next_step if error.code == "left_out" else _FAULT
        raise TorchpkgError(f"{path} fails on the trimmed libtorch. {error.cause}", next_step) from error
    if _rewrites_of(actual.report) != _rewrites_of(expected.report):
        dropped = json.dumps(actual.report["optimization"]["dropped"])
        raise TorchpkgError(f"{path} would be rewritten otherwise on the trimmed libtorch: {dropped}", _FAULT)
    differing = _differences(actual.value, expected.value)
    # A random output can agree by chance, so one run of the whole SDK does not show that it is steady.
    for _ in range(_RUNS_TO_SEE_CHANCE):
        if differing:
            differing -= _differences(whole.ask("run", options).value, expected.value)
    if differing:
        raise TorchpkgError(f"{path} gives another answer on the trimmed libtorch.", _FAULT)
    if _differences(actual.value, expected.value):
        log.warning("%s draws random numbers, so the values of those outputs could not be compared.", path)


def _differences(answer: Any, expected: Any) -> set[tuple[int, str]]:
    """Each is an output's number, and what differs in it. Values must be the same exactly."""
    actual, wanted = leaves(answer), leaves(expected)
    found = set() if len(actual) == len(wanted) else {(0, "count")}
    for number, (ours, theirs) in enumerate(zip(actual, wanted, strict=False)):
        is_same = {
            "shape": ours.shape == theirs.shape,
            "dtype": ours.dtype == theirs.dtype,
            "not_finite": _not_finite(ours) == _not_finite(theirs),
            "values": np.array_equal(ours, theirs, equal_nan=ours.dtype.kind in "fc" and theirs.dtype.kind in "fc"),
        }
        found |= {(number, aspect) for aspect, same in is_same.items() if not same}
    return found


def _not_finite(leaf: NDArray[Any]) -> int:
    return int(np.count_nonzero(~np.isfinite(leaf))) if leaf.dtype.kind in "fc" else 0


def _rewrites_of(report: dict[str, Any]) -> object:
    return [report["optimization"][key] for key in ("applied", "layers")]
