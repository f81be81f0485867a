"""A real AOTInductor package, compiled here for this machine."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from support import models
from support.libraries import other_arch
from support.served import Served
from torchpkg import Arch, InputError, Runner
from torchpkg.runner.answers import agreement


class Counting(nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.layer = nn.Linear(4, 3)
        self.register_buffer("calls", torch.zeros(3))

    def forward(self, x, *, turned):
        return {"y": self.layer(x) + self.calls.add_(1), "z": turned * torch.arange(2)}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    shapes = [{0: torch.export.Dim("batch", max=9)}, None]
    example = (torch.randn(2, 4),), {"turned": torch.randn(2, 5).t()}
    program = torch.export.export(Counting(), *example, dynamic_shapes=shapes)
    # A precompiled header takes longer to make than this one package does.
    options = {"aot_inductor.precompile_headers": False, "compile_threads": 1}
    path = tmp_path_factory.mktemp("aoti") / "m.pt2"
    torch._inductor.aoti_compile_and_package(program, package_path=str(path), inductor_configs=options)
    return path


def for_machine(arch):
    number = b"\xb7\0" if arch is Arch.ARM64 else b"\x3e\0"
    return lambda name, data: data[:18] + number + data[20:] if name.endswith(".so") else data


def test_it_gives_pythons_answers_and_refuses_what_its_code_cannot_take(native_sdk, package):
    runner, model = Runner(package, native_sdk), Counting()
    for batch in (1, 9):
        x, turned = torch.randn(batch, 4), torch.randn(5, 2)
        expected = {key: value.detach().numpy() for key, value in model(x, turned=turned).items()}
        assert agreement(runner.run(x.numpy(), turned=turned.numpy()), expected).agrees
    for wrong, cause in [
        (np.zeros((10, 4), "f4"), "at most 9"),
        (np.zeros((2, 3), "f4"), "for 4"),
        (np.zeros((2, 4)), "float32"),
    ]:
        with pytest.raises(InputError, match=cause):
            runner.run(wrong, turned.numpy())
    assert runner.describe()["format"] == "aotinductor"


def test_nothing_stays_unpacked(native_sdk, package):
    unpacked = set(Path("/tmp").glob("*/*/data/aotinductor"))
    runner = Runner(package, native_sdk)
    assert runner.example_inputs(["2x4", "5x2"]) and set(Path("/tmp").glob("*/*/data/aotinductor")) <= unpacked


def test_bench_shows_the_first_answer(torchrun, package):
    inputs = ["--input=2x4", "--input=turned=5x2"]
    assert torchrun(package, *inputs, "--bench", "--iterations=3")["outputs"] == torchrun(package, *inputs)["outputs"]


def test_a_package_for_another_cpu_or_a_gpu_says_so(native_sdk, package, tmp_path):
    def for_gpu(name, data):
        return json.dumps({"AOTI_DEVICE_KEY": "cuda"}) if name.endswith("_metadata.json") else data

    for change, wanted in [(for_machine(other_arch()), str(other_arch())), (for_gpu, "the device cuda")]:
        with pytest.raises(InputError, match=f"compiled for {wanted}, and not for this CPU") as refused:
            Runner(models.edited(package, tmp_path / "m.pt2", change), native_sdk)
        assert refused.value.code == "wrong_cpu"


def test_the_default_sdk_says_that_it_has_no_loader(arm_sdk, package, tmp_path):
    with pytest.raises(InputError, match=r"2\.5\.1 has no loader"):
        Served(arm_sdk).open(models.edited(package, tmp_path / "m.pt2", for_machine(Arch.ARM64)))
