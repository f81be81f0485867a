"""A sample of the random models. docs/developing.md says how to run more."""

import dataclasses

import pytest

from random_models.plan import ONEDNN, OURS, plan_for
from random_models.trial import PRECISIONS, Trial
from random_models.worker import Worker

OPERATIONS = {
    *(f"{kind}_{layer}" for kind in ("packed", "onednn", *PRECISIONS[1:]) for layer in ("conv", "linear")),
    *("packed_conv3x3", "depthwise_conv", "packed_attention", "packed_matmul", "lstm", "gru", "rnn", "layer_norm"),
    *("softmax", "max_pool", "average_pool", "concatenate", "upsample", "activation", "add", "multiply", "batch_norm"),
}


def passed(seeds, *where):
    with Worker(*where) as worker:
        trial = Trial(worker)
        if failure := next(trial.failures(seeds), None):
            pytest.fail(failure, pytrace=False)
    return trial


def test_on_the_native_sdk_and_every_rewrite_is_reached(native_sdk):
    trial = passed(range(100), native_sdk.path)
    assert trial.names("rewrite") == {"freeze", *OURS, *ONEDNN, *PRECISIONS[1:]}
    assert trial.names("operation") == OPERATIONS
    assert trial.reached["outcome", "rewritten"] > 3 * trial.reached["outcome", "refused"]


@pytest.mark.parametrize(
    ("cpu", "first", "kernels"),
    [
        ("cortex-a53", 200, {"neon", "neon-fp32", "neon-widening"}),
        ("graviton4", 300, {"neon", "neon-fp32", "neon-fp16", "neon-bfmmla", "neon-smmla"}),
    ],
)
def test_on_arm64(arm_sdk, cpu, first, kernels):
    assert passed(range(first, first + 6), arm_sdk.path, cpu).names("kernel") >= kernels


def test_a_planted_fault_is_found_and_shrunk_to_its_step(native_sdk):
    class SpoilsLstms(Worker):
        def run(self, options, calls):
            ran = super().run(options, calls)
            if any(layer["operation"] == "lstm" for layer in ran.report["optimization"]["layers"]):
                return dataclasses.replace(ran, answers=[[y * 1.01 for y in outputs] for outputs in ran.answers])
            return ran

    plan = next(plan for plan in map(plan_for, range(99)) if "nn.LSTM(" in plan.source() and not plan.rewrites)
    with SpoilsLstms(native_sdk.path) as worker:
        (failure,) = Trial(worker, ["fp32"]).failures([plan.seed])
    assert "nn.LSTM(" in failure and "is off by" in failure and len(failure.split("self.m")) < 8 < len(plan.steps) * 2
