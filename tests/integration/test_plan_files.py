"""A plan as stored data: the committed samples, and files that are damaged, newer, or changed while they are open."""

import os
import shutil
import threading

import numpy as np
import pytest
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from torch.utils._pytree import tree_map_only

from support import plans
from support.commands import ROOT
from support.plans import SAMPLES, PlanFile
from torchpkg import InputError, Runner
from torchpkg.runner.answers import agreement
from torchpkg.system.arch import Arch, host_arch

SAMPLE = SAMPLES / "format-1-fp32.plan"
CONTENT = SAMPLE.read_bytes()


@pytest.mark.parametrize(("name", "precision"), plans.PRECISION_OF_SAMPLE.items())
def test_each_sample_of_format_1_gives_its_examples_answer(served, name, precision):
    served.open(SAMPLES / f"format-1-{name}.plan")
    report = served.request("run")
    assert report["standalone"] and report["example"]["passed"] and report["optimization"]["precision"] == precision


@pytest.mark.skipif(host_arch() is Arch.ARM64, reason="the system's QEMU may not know SME")
@pytest.mark.parametrize(
    ("cpu", "unit"), [("a64fx", "sve"), pytest.param("kunpeng920f", "sme", marks=pytest.mark.extended)]
)
@pytest.mark.parametrize("precision", ["fp32", "int8", "fp16", "bf16", "int4"])
def test_so_they_do_once_repacked_for_scalable_vectors(arm_as, cpu, unit, precision):
    arm_as(cpu).open(SAMPLES / f"format-1-{precision}.plan")
    report = arm_as(cpu).request("run")
    kernels = [layer["kernel"] for layer in report["optimization"]["layers"]]
    assert report["example"]["passed"] and any(kernel.startswith(f"{unit}-") for kernel in kernels)


@pytest.mark.parametrize("name", ["libtorch", "carried"])
def test_so_do_those_that_need_libtorch(served, name):
    served.open(SAMPLES / f"format-1-{name}.plan")
    report = served.request("run")
    assert not report["standalone"] and report["example"]["passed"]


def test_a_sample_still_follows_its_model_on_other_shapes(served):
    served.open(SAMPLE)
    model, arguments = plans.every_layer().requires_grad_(False), plans.arguments_of_every_layer(2, 30, 7)
    for _ in range(2):
        expected = tree_map_only(torch.Tensor, torch.Tensor.numpy, model(*map(torch.tensor, arguments)))
        assert agreement(served.run(*arguments), expected).agrees


def test_the_specification_has_every_kind_of_step_and_field():
    page = (ROOT / "docs/plan-format.md").read_text()
    rows = [f"`{name}({parameters})`".replace("|", "/") for name, parameters in plans.general_steps().items()]
    steps = [step for path in SAMPLES.glob("*.plan") for step in PlanFile.read(path).steps()]
    words = {word for step in steps for word in (*step, step["kind"])} - plans.general_steps().keys()
    assert len(rows) > 200 and [each for each in rows + [f"`{word}`" for word in words] if each not in page] == []


def test_another_answer_than_the_examples_fails_the_command(torchrun, tmp_path):
    plan = PlanFile.read(SAMPLE)
    next(step for step in plan.steps() if step.get("activation") == "silu")["activation"] = "gelu"
    assert not torchrun(plan.write(tmp_path / "m.plan"), status=1)["example"]["passed"]


def refusal(native, path):
    with pytest.raises(InputError) as caught:
        native.open(path)
    assert caught.value.next_step
    return caught.value


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(place=st.integers(0, 63) | st.integers(0, len(CONTENT) - 1), bit=st.integers(0, 7), cuts=st.booleans())
def test_any_flipped_bit_or_cut_is_refused(native, tmp_path, place, bit, cuts):
    rest = b"" if cuts else bytes([CONTENT[place] ^ 1 << bit]) + CONTENT[place + 1 :]
    (tmp_path / "m.plan").write_bytes(CONTENT[:place] + rest)
    assert refusal(native, tmp_path / "m.plan").code in ("damaged_model", "not_a_model", "unsupported_model")


def test_a_newer_format_or_step_asks_for_an_upgrade(native, tmp_path):
    newer, with_new_step = PlanFile.read(SAMPLE), PlanFile.read(SAMPLE)
    newer.format, with_new_step.steps()[0]["kind"] = 2, "teleport"
    for plan, cause in ((newer, "format 2"), (with_new_step, "teleport")):
        error = refusal(native, plan.write(tmp_path / "m.plan"))
        assert cause in error.cause and "torchpkg upgrade" in error.next_step


def test_a_plan_that_says_it_is_standalone_cannot_call_libtorch(native, tmp_path):
    plan = PlanFile.read(SAMPLE)
    plan.steps()[0] |= {"kind": "libtorch", "operator": "aten::save"}
    (tmp_path / "samples").mkdir()
    with pytest.raises(InputError, match="kind of step that this runner lacks: libtorch"):
        native.open(plan.write(tmp_path / "m.plan"), dataset=tmp_path / "samples", reference=SAMPLE)  # with libtorch


@pytest.mark.parametrize("text", [b"[" * 10**6, b'{"a":' * 10**5, b"{" + b'"a":1,' * 10**6, b"]" * 9 + b"[", b'"\\'])
def test_an_index_beyond_the_limits_is_refused(native, tmp_path, text):
    assert refusal(native, PlanFile.read(SAMPLE).write(tmp_path / "m.plan", text)).code == "damaged_model"


def test_spoilt_plans_with_right_checksums_run_or_are_refused(native_sdk, tmp_path):
    outcomes = plans.run_spoilt(native_sdk, tmp_path, range(200))
    assert min(outcomes[name] for name in ("ran", "damaged_model", "bad_arguments")) > 10


@pytest.fixture
def path(tmp_path):
    return shutil.copy(SAMPLES / "format-1-bf16.plan", tmp_path / "m.plan")


def test_renaming_over_an_open_plan_or_touching_it_changes_nothing(served, path):
    served.open(path)
    before = served.answer_to_example()
    for change in (
        path.touch,
        lambda: path.chmod(0o400),
        lambda: shutil.copy(SAMPLE, path.with_name("new")).replace(path),
    ):
        change()
        assert np.array_equal(served.answer_to_example(), before)


def write_one_byte_and_keep_the_date(path):
    status = path.stat()
    with path.open("r+b") as file:
        os.pwrite(file.fileno(), bytes([path.read_bytes()[1000] ^ 64]), 1000)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize("change", [write_one_byte_and_keep_the_date, lambda path: os.truncate(path, 0)])
def test_writing_over_an_open_plan_gives_an_error(served, path, change):
    served.open(path)
    change(path)
    for _ in range(2):
        with pytest.raises(InputError, match="written over while it was open"):
            served.answer_to_example()


def test_cutting_it_during_a_call_gives_that_error_and_no_crash(native_sdk, tmp_path):
    path = shutil.copy(SAMPLE, tmp_path / "m.plan")
    runner = Runner(path, native_sdk, isolate=True)
    threading.Timer(0.05, os.truncate, (path, 0)).start()
    with pytest.raises(InputError, match="written over"):
        runner.run(*plans.arguments_of_every_layer(), 100_000)
