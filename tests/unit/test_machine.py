"""What the Python side makes of a machine."""

import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.conan import MANIFEST
from support.machines import write_machine
from torchpkg import Arch, Sdk, TorchpkgError
from torchpkg.estimation.calibrate import chip_as_reported
from torchpkg.estimation.kernels import multiplier_for
from torchpkg.system.arch import host_arch
from torchpkg.system.machine import fastest_core, has_several_kinds_of_core, host_cpu_name
from torchpkg.tuning.config_file import environment_lines
from torchpkg.tuning.settings_space import Settings, settings_space


def write_cpuinfo(root, text):
    (root / "proc").mkdir(exist_ok=True)
    (root / "proc/cpuinfo").write_text(text)
    return root


@pytest.mark.parametrize(
    ("cpuinfo", "name"),
    [
        ("CPU implementer\t: 0x48\nCPU part\t: 0xd03\n", "kunpeng920b"),
        ("CPU implementer\t: 0x48\nCPU part\t: 0xd22\n", "kunpeng920f"),
        ("CPU implementer\t: 0x48\nCPU part\t: 0xd45\n", "hip10c"),
        ("CPU implementer\t: 0x41\nCPU part\t: 0xd03\n", "cortex-a53"),
        ("CPU implementer\t: 0x99\nCPU part\t: 0xd01\n", "unknown"),
        ("processor\t: 0\nmodel name\t: AMD EPYC\npower management:\n\nprocessor\t: 1\n", "AMD EPYC"),
        ("", "unknown"),
    ],
)
def test_the_cpu_is_known_by_vendor_and_part(tmp_path, cpuinfo, name):
    assert host_cpu_name(write_cpuinfo(tmp_path, cpuinfo)) == name
    assert host_cpu_name(tmp_path / "absent") == "unknown"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.integers(0, 300), st.sampled_from(["0xd05", "0xd0b"]), min_size=1))
def test_a_big_core_is_found_wherever_it_is(tmp_path, parts):
    text = "".join(f"processor\t: {n}\nCPU implementer\t: 0x41\nCPU part\t: {part}\n\n" for n, part in parts.items())
    number, fields = fastest_core(write_cpuinfo(tmp_path, text + "Revision\t: d04170\n"))
    assert parts[number] == fields["CPU part"] == max(parts.values())


@pytest.mark.parametrize(
    ("machine", "cpu", "ghz", "l2_kib"),
    [("rk3588", "cortex-a76", 2.256, 512), ("rk3399 whose firmware gives no capacities", "cortex-a72", 1.8, 1024)],
)
def test_a_big_little_chip_is_named_and_calibrated_as_its_big_cores(tmp_path, machine, cpu, ghz, l2_kib):
    root = write_machine(machine, tmp_path)
    chip = chip_as_reported("board", 2, root, Arch.ARM64)
    assert (host_cpu_name(root), chip["ghz"], chip["l2_kib"]) == (cpu, ghz, l2_kib)
    assert has_several_kinds_of_core(root)
    lines = environment_lines(Settings(Sdk(tmp_path, MANIFEST), {"threads": 2}), [4, 5])
    assert lines[-1] == "taskset -c 4,5 ./your-program"


@pytest.mark.parametrize(
    ("machine", "kernel", "vector_bytes"), [("a64fx", "sve-fp16", 64), ("a64fx set to 256 bits", "neon-fp16", 16)]
)
def test_a_chip_is_calibrated_with_sve_where_the_runner_uses_it(tmp_path, machine, kernel, vector_bytes):
    chip = chip_as_reported("board", 2, write_machine(machine, tmp_path), Arch.ARM64)
    assert (multiplier_for(chip.features, "fp16").kernel.name, chip["vector_bytes"]) == (kernel, vector_bytes)


@pytest.mark.parametrize(
    ("machine", "knobs"),
    [
        ("rk3588", {"huge-pages"}),
        ("pi5", set()),
        ("pi5 with 2 MB pages turned on", {"huge-pages"}),
        ("kunpeng920 with 64K pages", {"numa-node"}),
        ("kunpeng920 with a node of memory alone", {"huge-pages"}),
    ],
)
def test_tune_tries_only_real_nodes_and_pages_that_tensors_fill(tmp_path, machine, knobs):
    space = settings_space([Sdk(tmp_path, MANIFEST)], (), 4, "p50", False, write_machine(machine, tmp_path))
    assert {"huge-pages", "numa-node"} & set(space.knobs) == knobs


def test_a_32_bit_python_under_a_64_bit_kernel_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "maxsize", 2**31 - 1)
    with pytest.raises(TorchpkgError, match="32-bit"):
        host_arch()
