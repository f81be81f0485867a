"""The models that a bundle is trimmed to: what they name, and whether the bundle gives their answers."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.runner.process import report_of
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import launcher_for
from torchpkg.system import process
from torchpkg.system.cache import is_offline, scratch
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
    def calls(self) -> list[list[str]]:
        main, *others = ([f"--method={name}"] for name in self.methods)
        return [[*main, *(f"--input={each}" for each in self.inputs)], *others]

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

    def report(self, *arguments: str | Path) -> dict[str, Any]:
        options = [f"--load-library={path}" for path in self.libraries] + [f"--mode={self.mode}"] * bool(self.mode)
        return report_of(self.sdk, [*options, *arguments], launcher=launcher_for(self.sdk, offline=is_offline()))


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
        report = whole.report("--list-operators", path.absolute())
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
    if failed := [each for each in trimmed.report("--self-test")["probes"] if not each["passed"]]:
        raise TorchpkgError(f"The trimmed libtorch fails its {failed[0]['name']} probe: {failed[0]['detail']}", _FAULT)


def _check_call(whole: Runtime, trimmed: Runtime, path: Path, call: Sequence[str]) -> None:
    """The runner calls plain libtorch and then its own rewrite, so one run tries both."""
    arguments: list[str | Path] = [path.absolute(), *call, "--threads=1"]
    with scratch() as folder:
        try:
            expected = whole.report(*arguments, "--output", folder / "whole")
        except InputError as error:
            raise InputError(
                f"{path} must run for the bundle to be checked. {error.cause}",
                f"{error.next_step} Here, that is --input {path}=SPEC.",
                error.code,
            ) from error
        arrays = [output for output in expected["outputs"] if "shape" in output]
        if any(output["not_finite"] and "mean" not in output for output in arrays):
            raise InputError(
                f"An output of {path} has no finite number, so the bundle cannot be checked on it.",
                f"Give a real input with --input {path}=FILE.npy.",
            )
        arguments += ["--expect", folder / "whole", "--rtol=0", "--atol=0"]
        try:
            actual = trimmed.report(*arguments)
        except TorchpkgError as error:
            next_step = error.next_step if error.code == "left_out" else _FAULT
            raise TorchpkgError(f"{path} fails on the trimmed libtorch. {error.cause}", next_step) from error
        if _rewrites_of(actual) != _rewrites_of(expected):
            dropped = json.dumps(actual["optimization"]["dropped"])
            raise TorchpkgError(f"{path} would be rewritten otherwise on the trimmed libtorch: {dropped}", _FAULT)
        differing = _differences(actual, expected)
        # A random output can agree by chance, so one run of the whole SDK does not show that it is steady.
        for _ in range(_RUNS_TO_SEE_CHANCE):
            if differing:
                differing -= _differences(whole.report(*arguments), expected)
        if differing:
            raise TorchpkgError(f"{path} gives another answer on the trimmed libtorch.", _FAULT)
        if _differences(actual, expected):
            log.warning("%s draws random numbers, so the values of those outputs could not be compared.", path)


def _differences(report: dict[str, Any], expected: dict[str, Any]) -> set[tuple[str, str]]:
    """Each is an output's name, and what differs in it."""
    found = {(each["name"], "values") for each in report["expect"]["outputs"] if not each["passed"]}
    for ours, theirs in zip(report["outputs"], expected["outputs"], strict=False):
        found |= {(ours["name"], key) for key in ("shape", "dtype", "not_finite") if ours.get(key) != theirs.get(key)}
    return found


def _rewrites_of(report: dict[str, Any]) -> object:
    return [report["optimization"][key] for key in ("applied", "layers")]
