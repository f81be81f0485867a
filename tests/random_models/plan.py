"""What a seed stands for: a model's steps, how it is saved, and how it is called."""

import random
from dataclasses import dataclass, replace

import torch

from random_models import decoder_steps, layer_steps, memory_steps
from random_models.draft import Draft

STEPS = layer_steps.WEIGHTS | decoder_steps.WEIGHTS | memory_steps.WEIGHTS
OURS = (
    *(
        "reuse-buffers",
        "merge-qkv",
        "int8-conv",
        "fp16-chains",
        "winograd",
        "packed-conv",
        "packed-linear",
        "packed-attention",
    ),
    *("packed-recurrent", "packed-quantized", "vector-ops"),
)
ONEDNN = ("onednn-linear", "onednn-conv")
UNUSUAL = (float("nan"), float("inf"), float("-inf"), -9999.0)


@dataclass(frozen=True)
class Plan:
    seed: int
    steps: tuple  # each with a seed of its own, so that it outlives the removal of another
    shapes: tuple  # three sets, by argument
    scripted: bool
    frozen: bool
    quantised: bool
    rewrites: tuple  # none: the default
    threads: int
    exported: str | None = None  # "whole" or "decomposed"

    def source(self):
        draft = Draft(self.shapes, self.scripted)
        for step, seed in self.steps:
            draft.take(step, seed)
        return draft.source(self.seed)

    def calls(self):
        """Each call's arguments. The first are quiet, so that the runner's own check sees as little as it can."""
        generator, choose = torch.Generator().manual_seed(self.seed), random.Random(self.seed)
        calls = [
            [torch.randn(shape, generator=generator) * scale for shape in self.shapes[which].values()]
            for which, scale in ((0, choose.choice((0, 0.01, 1))), (0, 1), (1, 30), (2, 0.001), (0, 1), (1, 1))
        ]
        spoilt = choose.choice(calls[4]).view(-1)
        spoilt[choose.randrange(len(spoilt))] = choose.choice(UNUSUAL)
        return calls


def plan_for(seed):
    choose = random.Random(seed)
    channels, features = choose.choice((1, 3, 16, 20, 32)), choose.choice((4, 12, 16, 33))
    names = choose.choice((["image"], ["image"], ["sequence"], ["sound"], ["image", "sequence"], ["rows", "sequence"]))

    def shapes(batch):
        height, width = choose.randint(5, 18), choose.randint(5, 18)
        every = {
            "image": (batch, channels, height, width),
            "sound": (batch, channels, 2 * width),
            "sequence": (batch, choose.choice((1, height, 3 * height)), features),
            "rows": (batch * height, features),
        }
        return {name: every[name] for name in names}

    steps = choose.choices(list(STEPS), list(STEPS.values()), k=choose.randint(3, 16))
    if quantised := choose.random() < 0.08:
        steps += [layer_steps.linear] * 2
    some = tuple(name for name in OURS + ONEDNN if choose.random() < 0.6)
    plan = Plan(
        seed,
        tuple((step, choose.getrandbits(32)) for step in steps),
        tuple(shapes(batch) for batch in choose.sample((1, 2, 3), 3)),
        scripted=choose.random() < 0.5,
        frozen=choose.random() < 0.15,
        quantised=quantised,
        rewrites=OURS if quantised else choose.choice([(), (), (), (), some, ("vector-ops", *ONEDNN)]),
        threads=choose.choice((1, 2, 3)),
    )
    if plan.scripted or plan.frozen or quantised:
        return plan
    return replace(plan, exported=choose.choice((None, None, None, "whole", "decomposed")))
