"""Calls models for a parent that has imported torch, and so could not have the runner in its own process."""

import copy
import json
import os
import pickle
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE

import numpy as np

from torchpkg import Sdk, TorchpkgError
from torchpkg.runner.connection import connect
from torchpkg.runner.options import encode_options

REFUSALS = (
    "has no layer that it serves",
    "changes its own state",
    "writes through the result",
    "writes to would become a constant",
    "which PyTorch",
)


class Worker:
    def __init__(self, sdk, cpu=None, isolate=False):
        self._command, self._process = [sys.executable, __file__, sdk, cpu or "", "isolate" * isolate], None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def run(self, options, calls):
        if not self._process:
            # glibc then spoils memory that is new or freed, so that reading it shows.
            environment = os.environ | {"MALLOC_PERTURB_": "1"}
            self._process = subprocess.Popen(self._command, stdin=PIPE, stdout=PIPE, env=environment)
        pickle.dump((options, calls), self._process.stdin)
        self._process.stdin.flush()
        try:
            ran = Ran(**pickle.load(self._process.stdout))
        except EOFError:
            ran = Ran([], {}, f"the runner ended with status {self._process.wait()}")
        if ran.fault and not (ran.is_refused or ran.is_left_out):
            self.close()
        return ran

    def close(self):
        if self._process:
            self._process.communicate()
            self._process = None


@dataclass(frozen=True)
class Ran:
    answers: list
    report: dict
    fault: str | None = None

    @property
    def is_refused(self):
        """For a lower precision that this model cannot have, or an operator newer than the SDK."""
        return any(reason in (self.fault or "") for reason in REFUSALS)

    @property
    def is_left_out(self):
        """Of a trimmed bundle, which says how to bring it back."""
        return bool(re.search(r"was trimmed, and lacks \w+::.*\n.*--keep \w+::\w+ -o DIR", self.fault or ""))


def are_same(arrays, others):
    return all(np.array_equal(a, b, equal_nan=True) for a, b in zip(arrays, others, strict=True))


def reopen_as_plan(connection, options, example):
    plan = Path(options["model"]).with_suffix(".plan")
    inputs = [plan.with_name(f"input_{number}.npy") for number in range(len(example))]
    for path, array in zip(inputs, example, strict=True):
        np.save(path, array)
    # An ARM64 layout, which any other CPU repacks.
    saving = {"plan": plan, "input": inputs, "features": "asimd,asimddp"}
    report = json.loads(connection.request("save-plan", encode_options(saving), ())[0])
    connection.open(encode_options({"model": plan, "threads": options["threads"]}))
    return report


def call_model(connection, options, calls):
    as_plan = options.pop("as_plan", False)
    connection.open(encode_options(options))
    saving = reopen_as_plan(connection, options, calls[0]) if as_plan else {}
    originals, results, answers = copy.deepcopy(calls), [], []
    for index, arguments in enumerate(calls):
        # Every other result is written over, which later answers must not notice.
        results.append(connection.run(tuple(copy.deepcopy(arguments) if index % 2 else arguments)))
        answers.append([output.copy() for output in results[-1]])
        for output in results[-1] if index % 2 else ():
            output.fill(123)
    report = json.loads(connection.request("describe", [], ())[0])
    if saving:
        report["format"] = "standalone plan" if saving["standalone"] else f"plan with {saving['obstacles'][-1][:60]}"
    if saving.get("carries_model"):
        reason = saving["obstacles"][-1]
        kind = "its answers differ" if "differ" in reason else "it fails" if "fails on" in reason else "it is carried"
        report["optimization"]["dropped"].append({"name": "the plan", "reason": f"{kind}: {reason}"})
    if not all(map(are_same, calls, originals)):
        return Ran(answers, report, "an argument was changed")
    if not all(map(are_same, results[::2], answers[::2])):
        return Ran(answers, report, "an earlier result was changed")
    return Ran(answers, report)


def serve(sdk, cpu, isolate):
    # One connection for all models, since libtorch takes seconds to start under QEMU.
    link = connect(Sdk.open(sdk, or_bundle=True), cpu or isolate or None, cpu or None, needs_libtorch=True)
    while sys.stdin.buffer.peek(1):
        try:
            ran = call_model(link.connection, *pickle.load(sys.stdin.buffer))
        except TorchpkgError as error:
            ran = Ran([], {}, str(error))
        pickle.dump(vars(ran), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve(*sys.argv[1:])
