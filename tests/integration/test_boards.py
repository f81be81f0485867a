"""The runner on machines unlike this one. A mount namespace gives it their /sys, and QEMU their CPU."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest
import torch

from support.commands import DIGIT, in_namespace, run, unavailable
from support.machines import PAGES, write_machine
from support.projects import compile_for_arm
from torchpkg import Arch, Runner
from torchpkg.estimation.calibrate import chip_as_reported
from torchpkg.remote.session import open_session
from torchpkg.sdk.folder import RUNNER_PROGRAM
from torchpkg.sdk.launch import launcher_for
from torchpkg.system.machine import grants_huge_pages_on_request, has_several_numa_nodes, host_cpu_name

MODEL = DIGIT / "digit.pt"


def seeing(root, *command):
    """The command, on a machine whose /sys, /proc/cpuinfo and any /proc/sys/abi are those below `root`."""
    paths = [path for path in ("sys", "proc/cpuinfo", "proc/sys/abi") if (root / path).exists()]
    script = "".join(f'mount --bind "$0/{path}" /{path} && ' for path in paths) + 'exec "$@"'
    return in_namespace("mount", "sh", "-c", script, str(root), *command)


@pytest.fixture
def two_cpus():
    if not os.sched_getaffinity(0) >= {0, 1}:
        unavailable("CPUs 0 and 1 are needed")
    return ["taskset", "-c", "0,1"]


def test_it_keeps_to_the_big_cores_unless_it_is_given_more_threads(native_sdk, two_cpus, tmp_path):
    root = write_machine("rk3588", tmp_path)
    # This machine's CPU 1 plays the board's CPU 4.
    text = (root / "proc/cpuinfo").read_text()
    (root / "proc/cpuinfo").write_text(re.sub(r"(?<=processor\t: )[14]", lambda n: str(5 - int(n[0])), text))
    (root / "sys/devices/system/cpu/cpu1/cpu_capacity").write_text("1024\n")

    def ran(*flags, **variables):
        command = seeing(root, *two_cpus, native_sdk.path / RUNNER_PROGRAM, MODEL, "--json", *flags)
        report = json.loads(run(*command, env=variables).stdout)
        return report["threads"], report["cpu"]["allowed"], report["cpu"]["name"].split()[-1]

    assert ran() == ran(OMP_PROC_BIND="close", OMP_PLACES="cores") == (1, [1], "0xd0b")
    assert ran("--threads=2") == (2, [0, 1], "0xd0b")
    assert ran("--cpus=0") == (1, [0], "0xd05")


def test_omp_proc_bind_leaves_the_runner_every_core(native_sdk, python_without_torch, two_cpus):
    script = """import os, sys, torchpkg
report = (runner := torchpkg.Runner(*sys.argv[1:])).describe()
print(report["threads"], report["cpu"]["allowed"], runner.why_isolated is not None, len(os.sched_getaffinity(0)))"""
    everywhere = json.loads(run(native_sdk.path / RUNNER_PROGRAM, MODEL, "--json").stdout)
    expected, bound = f"{everywhere['threads']} {everywhere['cpu']['allowed']}", {"OMP_PROC_BIND": "close"}
    assert python_without_torch(script, MODEL, native_sdk, env=bound).stdout == f"{expected} False 1\n"
    # `import torch` binds Python's thread, and a child process would inherit that.
    after_torch = run(sys.executable, "-c", f"import torch\n{script}", MODEL, native_sdk, env=bound)
    assert after_torch.stdout == f"{expected} True 1\n"


class Keeping(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("kept", torch.ones(1))

    def forward(self, count: int):
        self.kept = torch.ones(count)
        return count


@pytest.mark.parametrize("optimize", ["none", None])
def test_huge_pages_are_asked_for_inside_large_tensors(native_sdk, tmp_path, optimize):
    if "[never]" in (mode.read_text() if (mode := Path("/", PAGES, "enabled")).exists() else "[never]"):
        unavailable("this kernel has transparent huge pages turned off")
    torch.jit.script(Keeping()).save(path := tmp_path / "m.pt")

    def advised_mb(**options):
        before = set(children())
        with Runner(path, native_sdk, isolate=True, optimize=optimize, **options) as runner:
            runner.run(10 << 20)
            (child,) = set(children()) - before
            mappings = re.findall(
                r"^Size: +(\d+).*?^VmFlags:(.*?)$", Path(f"/proc/{child}/smaps").read_text(), re.M | re.S
            )
        return sum(int(size) for size, flags in mappings if "hg" in flags.split()) >> 10

    assert advised_mb(huge_pages=True) >= 38 and advised_mb() == 0


def children():
    return [pid for task in Path("/proc/self/task").iterdir() for pid in (task / "children").read_text().split()]


@pytest.mark.parametrize(
    ("machine", "refusal"),
    [("pi5", "have 32 MB"), ("kunpeng920 with 64K pages", "have 512 MB"), ("pi5 with 2 MB pages turned on", None)],
)
def test_huge_pages_that_tensors_cannot_fill_are_refused(native_sdk, tmp_path, machine, refusal):
    command = seeing(write_machine(machine, tmp_path), native_sdk.path / RUNNER_PROGRAM, MODEL)
    assert (refusal or "") in run(*command, "--huge-pages", status=1 if refusal else 0).stderr
    (tmp_path / "tuned.json").write_text(json.dumps({"format": 1, "options": {"huge-pages": True}}))
    settings = json.loads(run(*command, "--config", tmp_path / "tuned.json", "--json").stdout)["settings"]
    assert settings["huge_pages"] and settings["environment"]["MIMALLOC_ALLOW_LARGE_OS_PAGES"] == "0"


@pytest.mark.parametrize(
    "machine", ["rk3588", "rk3399 whose firmware gives no capacities", "kunpeng920 with 64K pages", "a64fx"]
)
def test_a_board_is_read_over_ssh_as_it_is_read_on_itself(tmp_path, monkeypatch, machine):
    root = write_machine(machine, tmp_path / "board")
    login = shlex.join(seeing(root, "sh", "-c"))
    monkeypatch.setenv("TORCHPKG_SSH", f'shift; exec {login} "$@"; :')
    monkeypatch.setenv("TORCHPKG_HOST_CACHE", str(tmp_path))
    with open_session("board") as session:
        for fact in (host_cpu_name, has_several_numa_nodes, grants_huge_pages_on_request):
            assert fact(session.system) == fact(root)
        assert chip_as_reported("a", 2, session.system, Arch.ARM64) == chip_as_reported("a", 2, root, Arch.ARM64)


@pytest.mark.parametrize(("cpu", "kernels"), [("kunpeng920", "tsv110"), ("graviton2", "neoversen1")])
def test_an_emulated_cpu_gets_the_blas_kernels_that_the_real_one_would(arm_sdk, tmp_path, cpu, kernels):
    source = (
        '#include <cstdio>\nextern "C" char* openblas_get_corename();\nint main() { puts(openblas_get_corename()); }'
    )
    (tmp_path / "lib").symlink_to(arm_sdk.path / "lib")
    flags = [*tmp_path.glob("lib/libopenblas*"), f"-Wl,-rpath,{tmp_path}/lib,--allow-shlib-undefined,--as-needed"]
    program = compile_for_arm(tmp_path / "asks", source, *flags)
    assert launcher_for(arm_sdk, cpu=cpu).run_program(arm_sdk, program).stdout.strip() == kernels
