"""The C interface from the caller's own threads, and the runner when memory is short or reused."""

import json
import os
import resource
import subprocess

import numpy as np
import pytest
import torch
from torch import nn

from random_models.worker import Worker
from support import models
from support.callers import call_concurrently
from torchpkg import Runner


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("how", ["pthreads", "openmp"])
def test_a_c_program_calls_from_its_own_threads(native_sdk, tmp_path, how, threads):
    call_concurrently(native_sdk, tmp_path, how, f"threads={threads}")


def test_a_c_program_calls_from_its_openmp_region_on_arm64(arm_sdk, tmp_path):
    """The first call is the plain model's, on ACL, which needs a whole team."""
    call_concurrently(arm_sdk, tmp_path, "openmp", "threads=2")


def test_a_model_that_fits_plainly_runs_whatever_memory_is_left(native_sdk, tmp_path):
    model = nn.Sequential(*(nn.Linear(1024, 1024) for _ in range(10)))
    path = models.traced(model, torch.ones(4, 1024), tmp_path / "m.pt")

    def under(megabytes, *flags):
        return subprocess.run(
            [native_sdk.path / "bin/torchrun-cpp", path, "--threads=1", "--json", *flags],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2),
            env=os.environ | {"MALLOC_ARENA_MAX": "1"},  # a second arena reserves 64 MB or fails to, by chance
            capture_output=True,
        )

    too_little, enough = 64, 2048
    while enough - too_little > 4:
        middle = (too_little + enough) // 2
        too_little, enough = (middle, enough) if under(middle, "--optimize=none").returncode else (too_little, middle)
    outcomes = set()
    for megabytes in range(enough + 6, enough + 100, 9):
        finished = under(megabytes)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        report = json.loads(finished.stdout)
        is_warned = "out_of_memory" in {warning["code"] for warning in report["warnings"]}
        outcomes.add((bool(report["optimization"]["applied"]), is_warned))
    assert outcomes - {(True, True)} == {(False, True), (True, False)}  # the first: some layers were packed


def test_a_reused_buffer_is_never_an_earlier_result(native_sdk, tmp_path):
    path = models.from_source("def forward(self, x):\n  return ((x + 1) * 2,)", tmp_path / "m.pt")
    calls = [[np.full(size, size, np.float32)] for size in (50_000, 50_000, 49_000, 20_000, 50_000, 9_000, 50_000)]
    with Worker(native_sdk.path) as worker:
        ran = worker.run({"model": path}, calls)
    assert ran.fault is None and "reuse-buffers" in ran.report["optimization"]["applied"]
    assert all((answer == 2 * len(x) + 2).all() for (answer,), (x,) in zip(ran.answers, calls, strict=True))


def test_buffers_of_shapes_that_no_longer_come_do_not_pile_up(native_sdk, tmp_path):
    source = "def forward(self, count: int, size: int):\n  return len([torch.ones(size) for _ in range(count)])"
    with Runner(models.from_source(source, tmp_path / "m.pt"), native_sdk, isolate=True) as runner:
        before = runner.bench(1, 10, iterations=1)["peak_memory_mb"]
        for size in np.geomspace(10_000, 2_500_000, 40).astype(int).tolist():
            runner.run(2_500_000 // size, size)
        # A call needs 10 MB, the arena keeps as much, and malloc holds back some more. Keeping all takes over 300.
        assert runner.bench(1, 10, iterations=1)["peak_memory_mb"] - before < 130


def test_an_error_inside_a_rewritten_model_reads_no_freed_memory(python_without_torch, native_sdk, tmp_path):
    path = models.scripted(nn.Sequential(nn.Sequential(nn.Linear(3, 4)), nn.Flatten(2)).eval(), tmp_path / "m.pt")
    script = "import sys, numpy, pytest, torchpkg\n"
    script += "runner = torchpkg.Runner(*sys.argv[1:])\nrunner.run(numpy.ones((1, 2, 3), 'f'))\n"
    script += "pytest.raises(torchpkg.InputError, runner.run, numpy.ones(3, 'f'))"
    python_without_torch(script, path, native_sdk.path, env={"MALLOC_PERTURB_": "1"})
