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


def passed(worker, first, least, **wanted):
    """It goes on until all that is wanted has been reached, so that nothing passes by never being applied."""
    with worker:
        trial = Trial(worker)
        for seed in range(first, first + 10 * least):
            if failure := next(trial.failures([seed]), None):
                pytest.fail(failure, pytrace=False)
            missing = {name for kind, names in wanted.items() for name in names - trial.names(kind)}
            if not missing and seed + 1 >= first + least:
                return trial
    pytest.fail(f"never reached: {missing}")


def test_on_the_native_sdk_and_every_rewrite_is_reached(native_sdk):
    rewrites = {"freeze", *OURS, *ONEDNN, *PRECISIONS[1:]}
    trial = passed(Worker(native_sdk.path), 0, 60, rewrite=rewrites, operation=OPERATIONS, format={"export"})
    assert trial.reached["outcome", "rewritten"] > 3 * trial.reached["outcome", "refused"]


@pytest.mark.parametrize(
    ("cpu", "first", "kernels"),
    [
        ("cortex-a53", 200, {"neon", "neon-fp32", "neon-widening"}),
        ("graviton4", 300, {"neon", "neon-fp32", "neon-fp16", "neon-bfmmla", "neon-smmla"}),
    ],
)
def test_on_arm64(arm_sdk, cpu, first, kernels):
    passed(Worker(arm_sdk.path, cpu), first, 5, kernel=kernels)


def test_a_planted_fault_is_found_and_shrunk_to_its_step(native_sdk):
    class SpoilsLstms(Worker):
        def run(self, options, calls):
            ran = super().run(options, calls)
            if any(layer["operation"] == "lstm" for layer in ran.report.get("optimization", {}).get("layers", ())):
                return dataclasses.replace(ran, answers=[[y * 1.01 for y in outputs] for outputs in ran.answers])
            return ran

    plans = (plan for plan in map(plan_for, range(999)) if len(plan.steps) in (4, 5) and "nn.LSTM(" in plan.source())
    with SpoilsLstms(native_sdk.path) as worker:
        failure = next(Trial(worker, ["fp32"]).failures(plan.seed for plan in plans))
    assert "is off by" in failure and "nn.LSTM(" in failure and failure.count(" = nn.") <= 2
