"""The C++ interface, and that programs which use it start on real distributions' libraries."""

import pytest
import torch
from torch import nn

from support import models
from support.commands import require, run
from support.debian import run_on
from support.projects import PROGRAMS, built, pkg_config
from torchpkg import Arch, optimize
from torchpkg.system.toolchain import get_toolchain

CASES = [
    "process",
    "answers",
    "precision",
    "outputs",
    "members",
    "changes",
    "any-change",
    "unchanged",
    "freed",
    "submodule",
    "gradients",
    "state",
    "modes",
    "threads",
    "exported",
    "plan",
    "refusals",
    "runtime",
]
SOURCE = PROGRAMS / "library"


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.Conv2d(8, 32, 3, padding=1), nn.Conv2d(32, 32, 1)
        self.drop, self.head = nn.Dropout(), nn.Linear(32, 40)
        self.scale, self.labels = 2.0, ["cat", "dog"]

    @torch.jit.export
    def features(self, x):
        return self.second(self.first(x).relu())

    @torch.jit.export
    def label(self, number: int) -> str:
        return self.labels[number]

    def forward(self, x):
        return self.head(self.drop(self.features(x).mean((2, 3)))) * self.scale


class Stream(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.calls = nn.Conv2d(8, 16, 3), 0
        self.register_buffer("total", torch.zeros(1, 16, 10, 10))

    @torch.jit.export
    def reset(self) -> None:
        self.total.zero_()
        self.calls = 0

    def forward(self, x):
        self.calls += 1
        return self.total.add_(self.conv(x.mul_(2))) / self.calls


class Sum(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("total", torch.zeros(512))

    def forward(self, x):
        return self.total.add_(x).clone()


class Changing(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.large, self.sum = nn.Conv2d(8, 32, 3), nn.Linear(32, 512), Sum()
        self.scale, self.gains, self.offsets = 2.0, [1.0], {"a": torch.zeros(1)}
        self.drop = nn.Dropout(1.0)
        self.mixing = torch.eye(32).to_sparse()

    def forward(self, x):
        features = torch.mm(self.mixing, self.conv(x).abs().mean((0, 2, 3))[:, None])[:, 0]
        return self.sum(self.drop(self.large(features))) * self.scale * sum(self.gains) + self.offsets["a"]


@pytest.fixture(scope="module")
def saved(native_sdk, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    torch.manual_seed(0)
    net = Net().eval()
    models.scripted(net, folder / "net.pt")
    models.scripted(Stream().eval(), folder / "stream.pt")
    models.scripted(Changing().eval(), folder / "changing.pt")
    models.scripted(Net(), folder / "training.pt")
    torch.export.save(torch.export.export(net, (torch.randn(1, 8, 12, 12),)), folder / "net.pt2")
    for name in ("net", "stream"):
        optimize(folder / f"{name}.pt", folder / f"{name}.plan", native_sdk, inputs=["1x8x12x12"], standalone=True)
    return folder


@pytest.fixture(scope="module")
def arm_program(arm_sdk, tmp_path_factory):
    # As Conan or a user's own toolchain file has it: only the SDK's package says where libstdc++ is.
    pinned = get_toolchain("pinned", Arch.ARM64, offline=False)
    cross = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64", f"-DCMAKE_CXX_COMPILER={pinned.cxx}"]
    return built(arm_sdk, SOURCE, tmp_path_factory.mktemp("arm"), *cross, toolchain=False)


def check(finished, cases=CASES):
    """Gives the kernel of the first layer."""
    lines = finished.stdout.splitlines()
    assert [line for line in lines if not line.startswith("kernel ")] == [f"{name} ok" for name in cases], (
        finished.stdout
    )
    return next((line for line in lines if line.startswith("kernel ")), None)


@pytest.mark.extended
def test_with_the_systems_compiler(native_sdk, saved, tmp_path):
    assert check(run("env", "-i", built(native_sdk, SOURCE, tmp_path), saved))


def test_with_the_pinned_compiler_on_debian_11(arm_program, bullseye, saved):
    assert "neon" in check(run_on(bullseye, arm_program, saved))


def test_with_the_pinned_compiler_on_debian_12(arm_program, bookworm, saved):
    check(run_on(bookworm, arm_program, saved, "runtime"), ["runtime"])


@pytest.mark.extended
def test_with_clang(native_sdk, saved, tmp_path):
    require("clang++")
    program = built(native_sdk, SOURCE, tmp_path, "-DCMAKE_CXX_COMPILER=clang++", toolchain=False)
    check(run("env", "-i", program, saved))


@pytest.mark.extended
@pytest.mark.parametrize("compiler", ["aarch64-linux-gnu-g++", "clang++ --target=aarch64-linux-gnu"])
def test_with_a_distributions_compiler_and_pkg_config_for_arm64(arm_sdk, saved, tmp_path, compiler):
    require("aarch64-linux-gnu-g++")
    require(compiler.split()[0])
    run(
        *compiler.split(),
        SOURCE / "library.cpp",
        *pkg_config(arm_sdk, tmp_path, "torchrun"),
        "-o",
        tmp_path / "library",
    )
    check(run_on("/usr/aarch64-linux-gnu", tmp_path / "library", saved))
