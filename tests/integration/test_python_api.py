"""torchpkg.Runner. This process has imported torch, so the in-process runner is tested in a fresh one."""

import gc
import os
import signal
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
import torch

from support import models
from support.commands import DIGIT, run
from torchpkg import InputError, Runner, TorchpkgError

PRELUDE = """
import os, sys, threading, time
from concurrent.futures import ThreadPoolExecutor
import numpy as np, pytest, torchpkg
runner = torchpkg.Runner(sys.argv[1], sdk=sys.argv[2])
assert runner.why_isolated is None and "torch" not in sys.modules
"""


@pytest.fixture
def in_fresh_python(python_without_torch):
    def call(model, sdk, script):
        assert python_without_torch(PRELUDE + textwrap.dedent(script) + "print('done')", model, sdk).stdout == "done\n"

    return call


def test_in_process_it_is_right_from_several_threads(in_fresh_python, native_sdk):
    script = f"""
        held_out = np.load({str(DIGIT / "held_out.npz")!r})
        images = (held_out["images"][:, None, None] / 16).astype(np.float32)
        with ThreadPoolExecutor(4) as pool:
            digits = [scores.argmax() for scores in pool.map(runner.run, images)]
        assert digits == list(held_out["predictions"])
        with pytest.raises(torchpkg.InputError, match="traced with 1x1x8x8"):
            runner.run(np.zeros((1, 5, 8, 8), np.float32))

        # Python goes on while C++ measures.
        bench = threading.Thread(target=lambda: runner.bench(duration=0.5))
        bench.start()
        ticks = 0
        while bench.is_alive():
            time.sleep(0.001)
            ticks += 1
        assert ticks > 10

        if os.fork() == 0:
            with pytest.raises(torchpkg.TorchpkgError, match="fork"):
                runner.run(images[0])
            os._exit(int(torchpkg.Runner(sys.argv[1], sys.argv[2]).run(images[0]).argmax() != digits[0]))
        assert os.wait()[1] == 0
    """
    in_fresh_python(DIGIT / "digit.pt", native_sdk, script)


@pytest.mark.parametrize("first", ["x", "x.add_(1) - 1"])
def test_in_process_arguments_are_neither_changed_nor_aliased(in_fresh_python, native_sdk, tmp_path, first):
    model = models.from_source(f"def forward(self, x):\n  return x + 2, {first}, x[0]", tmp_path / "m.pt")
    script = """
        x = np.zeros((2, 100_000), np.float32)
        for _ in range(2):
            fresh, same, view = runner.run(x)
        assert not x.any() and not np.shares_memory(same, x) and not np.shares_memory(view, x)
        runner.close()
        assert (fresh == 2).all() and not same.any() and not fresh.flags.owndata
    """
    in_fresh_python(model, native_sdk, script)


def test_in_process_a_model_may_keep_its_argument(in_fresh_python, native_sdk, tmp_path):
    class Remembers(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.last = torch.zeros(1)

        def forward(self, x):
            before, self.last = self.last, x
            return before

    script = """
        runner.run(np.full(10_000_000, 7, np.float32))  # freed at once
        assert (runner.run(np.zeros(1, np.float32)) == 7).all()
    """
    in_fresh_python(models.scripted(Remembers(), tmp_path / "m.pt"), native_sdk, script)


def test_torch_can_be_imported_afterwards_and_another_build_means_a_child(native_sdk, tmp_path):
    (tmp_path / "torch-2.4.0.dist-info").mkdir()
    (tmp_path / "torch-2.4.0.dist-info/METADATA").write_text("Name: torch\nVersion: 2.4.0\n")
    script = f"""if True:
        import sys, torchpkg
        runner = torchpkg.Runner(sys.argv[1], sys.argv[2])
        assert (runner.why_isolated is None) == {torch.version.cuda is None}
        sys.path.append({str(tmp_path)!r})
        assert "another build" in torchpkg.Runner(sys.argv[1], sys.argv[2]).why_isolated
        import torch
        assert runner.run(torch.zeros(2, 1, 8, 8)).shape == (2, 10)
    """
    run(sys.executable, "-c", script, DIGIT / "digit.pt", native_sdk)


def test_beside_another_libtorch_it_uses_a_child_and_says_why(native_sdk):
    with Runner(DIGIT / "digit.pt", native_sdk) as runner:
        assert "another libtorch" in runner.why_isolated
        report = runner.bench(inputs=["4x1x8x8"], warmup=1, iterations=3, streams=2)
    assert (report["iterations"], report["inputs"]) == (6, ["4x1x8x8:float32"])
    with pytest.raises(TorchpkgError, match="closed"):
        runner.run()


def test_structures_and_awkward_arrays_cross_both_ways(native_sdk, tmp_path):
    source = """def forward(self, named: Dict[str, Tensor], rest: Tuple[List[int], float, Optional[str]]):
        return {"twice": named["x"] * 2}, [named["x"].t().to(torch.bfloat16)], rest"""
    runner = Runner(models.from_source(source, tmp_path / "m.pt"), native_sdk)
    x = np.arange(24, dtype=">f4").reshape(4, 6)[::-1, ::2]
    named, (transposed,), rest = runner.run({"x": x}, ([1, np.int64(2)], 3, None))
    np.testing.assert_array_equal(named["twice"], x * 2)
    np.testing.assert_array_equal(transposed, x.T)
    assert rest == ([1, 2], 3.0, None)

    endless = []
    endless.append(endless)
    for bad in [
        (),
        ({"x": "text"}, rest),
        ({"x": np.array(["a"])}, rest),
        (object(), rest),
        (endless, rest),
        (2**70, rest),
    ]:
        with pytest.raises(InputError):
            runner.run(*bad)


def children():
    return {int(pid) for path in Path("/proc/self/task").glob("*/children") for pid in path.read_text().split()}


def test_a_child_that_dies_is_an_exception_and_a_closed_one_is_gone(native_sdk):
    gc.collect()
    before = children()
    runner = Runner(DIGIT / "digit.pt", native_sdk, isolate=True)
    (child,) = children() - before
    os.kill(child, signal.SIGKILL)
    with pytest.raises(TorchpkgError, match="has ended"):
        runner.bench()
    runner.close()
    gc.collect()
    assert children() == before
