"""An SDK outlives the torchpkg that built it. This one is made by the first release, out of git's history."""

import importlib.util
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from support.commands import DIGIT, ROOT, SCRIPTS, run, torchpkg, torchpkg_json
from torchpkg import InputError, Runner
from torchpkg.system.arch import host_arch

pytestmark = pytest.mark.extended
FIRST_RELEASE, MODEL = "e3e5f30", DIGIT / "digit.pt"
AS_THE_FIRST_RELEASE_ALLOWS = """
import os, sys, pytest, torchpkg
cpu = min(os.sched_getaffinity(0))
runner = torchpkg.Runner(sys.argv[1], sys.argv[2], cpus=str(cpu) if sys.argv[3] == "True" else None)
(x,) = runner.example_inputs()
assert runner.run(x, method="forward").shape == (1, 10)
assert runner.describe()["cpu"]["allowed"] == [cpu] if sys.argv[3] == "True" else runner.why_isolated is None
for keywords, code in [({"method": "reset"}, "old_sdk"), ({"x": x}, "old_sdk"), ({}, "bad_input")]:
    with pytest.raises(torchpkg.InputError) as refused:
        runner.run(**keywords)
    assert refused.value.code == code
"""


def test_today_s_commands_drive_the_first_release_s_sdk(native_sdk, tmp_path):
    run("git", "clone", "--quiet", "--no-checkout", ROOT, tmp_path / "source")
    run("git", "checkout", "--quiet", FIRST_RELEASE, cwd=tmp_path / "source")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "--quiet", tmp_path / "source")
    old, wheel = tmp_path / "sdk", Path(importlib.util.find_spec("torch").origin).parent
    run(tmp_path / "venv/bin/torchpkg", "build", "--arch", host_arch(), "--wheel", wheel, "-o", old)

    torchpkg("verify", old, "--model", MODEL)
    x = np.random.default_rng(0).random((2, 1, 8, 8), np.float32)
    np.testing.assert_allclose(Runner(MODEL, old).run(x), Runner(MODEL, native_sdk).run(x), atol=1e-4)
    torchpkg_json("compare", MODEL, old, native_sdk.path, "--rounds=6", "--round-seconds=0.01")
    with pytest.raises(InputError, match="fp16"):
        Runner(MODEL, old, precision="fp16")

    for isolate in (False, True):
        run(sys.executable, "-c", AS_THE_FIRST_RELEASE_ALLOWS, MODEL, old, str(isolate))
    # And the other way round.
    script = (
        "import sys, torchpkg; r = torchpkg.Runner(*sys.argv[1:], isolate=True); r.run(*r.example_inputs()); r.run()"
    )
    refused = subprocess.run(
        [tmp_path / "venv/bin/python", "-c", script, MODEL, native_sdk], capture_output=True, text=True
    )
    assert "InputError: The model fails on ()" in refused.stderr

    (tmp_path / "old.json").write_text(run(old / "bin/torchrun-cpp", MODEL, "--bench", "--json").stdout)
    gated = run(native_sdk.path / "bin/torchrun-cpp", MODEL, "--bench", "--baseline", tmp_path / "old.json")
    assert "Baseline" in gated.stdout and "The baseline's" not in gated.stderr

    torchpkg("tune", MODEL, "--sdk", old, "--budget=10", "-o", tmp_path / "tuned.json")
    for sdk in (old, native_sdk.path):
        finished = run(SCRIPTS / "torchrun-cpp", MODEL, "--sdk", sdk, "--config", tmp_path / "tuned.json", "--json")
        assert json.loads(finished.stdout)["outputs"]
