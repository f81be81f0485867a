"""A real AOTInductor package, compiled here for this machine."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from torch.export import Dim

from support import models
from support.libraries import other_arch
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


class Related(nn.Module):
    def forward(self, x, mask, longer, thirds, permuted):
        return x * mask + longer[1:, None], thirds.view(-1, 3).sum(1), permuted.cumsum(0)


def compiled(program, path):
    # A precompiled header takes longer to make than one package does.
    options = {"aot_inductor.precompile_headers": False, "compile_threads": 1}
    torch._inductor.aoti_compile_and_package(program, package_path=str(path), inductor_configs=options)
    return path


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    shapes = [{0: Dim("batch", max=9)}, None]
    example = (torch.randn(2, 4),), {"turned": torch.randn(2, 5).t()}
    program = torch.export.export(Counting(), *example, dynamic_shapes=shapes)
    return compiled(program, tmp_path_factory.mktemp("aoti") / "m.pt2")


def for_machine(arch):
    number = b"\xb7\0" if arch is Arch.ARM64 else b"\x3e\0"
    return lambda name, data: data[:18] + number + data[20:] if name.endswith(".so") else data


@pytest.mark.filterwarnings("ignore::torchpkg.RunnerWarning")
def test_it_gives_pythons_answers_and_refuses_what_its_code_cannot_take(native_sdk, package):
    runner, model = Runner(package, native_sdk), Counting()
    for batch in (1, 9):
        x, turned = torch.randn(batch, 4), torch.randn(5, 2)
        runner.bench(x.numpy(), turned.numpy(), iterations=2, warmup=0)  # which leaves the count of calls alone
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


def without_assertions(name, data):
    """As releases before 2.13 write the source."""
    return re.sub(rb".*assert_size_stride\(arg.*", b"", data) if name.endswith(".cpp") else data


def test_sizes_that_follow_from_others_are_enforced(native, tmp_path):
    def inputs(rows, mask_rows, longer, thirds):
        return [torch.randn(shape) for shape in [(rows, 4), (mask_rows, 4), longer, thirds, (5, 7, 2)]]

    rows, auto = Dim("rows", max=64), Dim.AUTO
    example = [*inputs(4, 4, 5, 9)[:-1], torch.randn(4, 6, 3).transpose(0, 1)]
    shapes = [{0: rows}, {0: rows}, {0: rows + 1}, {0: 3 * Dim("k", max=9)}, [auto] * 3]
    path = compiled(torch.export.export(Related(), tuple(example), dynamic_shapes=shapes), tmp_path / "m.pt2")
    older = models.edited(path, tmp_path / "older.pt2", without_assertions)
    if torch.__version__ >= "2.13":
        native.open(path)
        right = inputs(9, 9, 10, 6)
        assert agreement(native.run(*models.arrays(right)), tuple(models.arrays(Related()(*right)))).agrees
        for wrong in [(9, 1, 10, 6), (3, 9, 4, 6), (9, 9, 9, 6), (9, 9, 10, 7), (0, 0, 1, 6)]:
            with pytest.raises(InputError, match="was exported"):
                native.run(*models.arrays(inputs(*wrong)))
    native.open(older)
    for sizes, cause in [((9, 3, 10, 6), r"input_1.shape\[0\] == input_0"), ((9, 9, 10, 6), "cannot evaluate")]:
        with pytest.raises(InputError, match=cause):
            native.run(*models.arrays(inputs(*sizes)))


def test_programs_that_cannot_share_their_state_are_refused(native, package, tmp_path):
    with zipfile.ZipFile(shutil.copy(package, tmp_path / "m.pt2"), "a") as archive:
        for name in [name for name in archive.namelist() if "/aotinductor/model/" in name]:
            archive.writestr(name.replace("/aotinductor/model/", "/aotinductor/other/"), archive.read(name))
    with pytest.raises(InputError, match="cannot share calls"):
        native.open(tmp_path / "m.pt2")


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


def test_the_default_sdk_says_that_it_has_no_loader(arm, package, tmp_path):
    with pytest.raises(InputError, match=r"2\.5\.1 has no loader"):
        arm.open(models.edited(package, tmp_path / "m.pt2", for_machine(Arch.ARM64)))


@pytest.mark.parametrize(
    ("cpu", "flags", "cause"),
    [
        ("graviton2", "-march=armv8-a+sve+bf16 -msve-vector-bits=256", "compiled for a CPU with 256-bit SVE"),
        ("graviton4", "-march=armv8-a+sve+bf16 -msve-vector-bits=256", "compiled for a CPU with 256-bit SVE"),
        ("graviton3", "-march=armv9-a+sve2+bf16+i8mm -msve-vector-bits=256", "compiled for a CPU with sve2"),
        ("graviton3", "-march=armv8-a+sve -msve-vector-bits=256", "has no loader"),  # so it passed the guard
        ("graviton4", "-march=armv9-a+sve2+fp16fml+sha3+bf16+i8mm -msve-vector-bits=128", "has no loader"),
    ],
)
def test_sve_code_is_told_by_its_compile_command(arm_as, package, tmp_path, cpu, flags, cause):
    def as_compiled_there(name, data):
        if name.endswith(".cpp"):
            data, count = re.subn(rb"(// Compile cmd\n// \S+)", rb"\1 " + flags.encode(), data)
            assert count > 0  # Inductor adds the command again each time that it finds the source in its cache
        return for_machine(Arch.ARM64)(name, data)

    with pytest.raises(InputError, match=cause):
        arm_as(cpu).open(models.edited(package, tmp_path / "m.pt2", as_compiled_there))
