"""An SDK outlives the torchpkg that built it. This one is made by the first release, out of git's history."""

import importlib.util
import json
import sys
from pathlib import Path

import numpy as np
import pytest

from support.commands import DIGIT, ROOT, SCRIPTS, run, torchpkg, torchpkg_json
from torchpkg import InputError, Runner
from torchpkg.system.arch import host_arch

pytestmark = pytest.mark.extended
FIRST_RELEASE, MODEL = "e3e5f30", DIGIT / "digit.pt"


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

    torchpkg("tune", MODEL, "--sdk", old, "--budget=10", "-o", tmp_path / "tuned.json")
    for sdk in (old, native_sdk.path):
        finished = run(SCRIPTS / "torchrun-cpp", MODEL, "--sdk", sdk, "--config", tmp_path / "tuned.json", "--json")
        assert json.loads(finished.stdout)["outputs"]
