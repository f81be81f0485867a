"""Saved plans: a model with every kind of layer, their files as docs/plan-format.md has them, and spoilt ones."""

import json
import random
import re
import struct
import zlib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from support.commands import ROOT
from support.spoiling import places_in, spoil
from torchpkg import InputError, TorchpkgError
from torchpkg.runner.process import RunnerProcess
from torchpkg.sdk.launch import launcher_for
from torchpkg.system.process import TimedOut

SAMPLES = ROOT / "tests/data/plans"
PRECISION_OF_SAMPLE = {name: name for name in ("fp32", "int8", "fp16", "bf16", "int4")}
PRECISION_OF_SAMPLE |= {"halves": "fp16", "calibrated": "int8", "quantised": "fp32"}
STANDALONE_SAMPLES = [SAMPLES / f"format-1-{name}.plan" for name in PRECISION_OF_SAMPLE]
HEADER = struct.Struct("<8sIIQQI28x")


class EveryLayer(nn.Module):
    """The committed samples were made from it. So it must not change."""

    def __init__(self):
        super().__init__()
        self.stem, self.wide = nn.Conv2d(3, 16, 3, 2, 1), nn.Conv2d(16, 16, 3, padding=1)
        self.depthwise, self.grouped = nn.Conv2d(16, 16, 3, 1, 1, groups=16), nn.Conv2d(16, 6, 1, groups=2)
        self.up, self.norm, self.slope = nn.ConvTranspose2d(6, 4, 3, 2), nn.BatchNorm2d(8), nn.PReLU(8)
        self.table, self.lstm = nn.Embedding(11, 8), nn.LSTM(8, 6, bidirectional=True, batch_first=True, proj_size=4)
        self.gru, self.head = nn.GRUCell(8, 8), nn.Linear(8, 5)
        self.register_buffer("total", torch.zeros(8))
        self.calls = 0

    @torch.jit.export
    def reset(self) -> int:
        calls, self.calls = self.calls, 0
        self.total.zero_()
        return calls

    def forward(self, image, ids, rounds: int = 2):
        x = F.relu(self.stem(image))
        x = self.up(self.grouped(self.depthwise(F.silu(self.wide(x)) + x)))
        x = F.interpolate(F.max_pool2d(x, 2), scale_factor=2.0)
        x = self.slope(self.norm(torch.cat([x.tanh(), F.interpolate(x, x.shape[2:], mode="bilinear")], 1)))
        x = F.group_norm(F.pad(x, [1, 0, 0, 1], "reflect"), 2)
        pooled = x.mean((2, 3)) * F.adaptive_avg_pool2d(x, 1).flatten(1) + F.avg_pool2d(x, 3).amax((2, 3))
        words = F.layer_norm(self.lstm(self.table(ids))[0], [8]).masked_fill(ids[..., None] == 0, 0.5)
        scores = (words @ words.transpose(1, 2) / 3).softmax(-1) @ words
        words = (
            F.scaled_dot_product_attention(words, words, scores) + torch.einsum("bij,bj->bi", words, pooled)[..., None]
        )
        for _ in range(rounds):
            pooled = self.gru(words.cumsum(1)[:, -1], pooled)
        self.calls += 1
        if self.calls > 1:
            pooled = pooled - self.total / self.calls
        self.total += pooled.sum(0)
        best = self.head(pooled).softmax(1).topk(2)
        gram = torch.bmm(words, words.transpose(1, 2)).gather(2, ids[..., None] % words.size(1))
        return {"scores": best.values, "gram": gram[:, torch.arange(2)]}, [pooled.size(0), self.calls]


def every_layer():
    """Its weights come from NumPy, whose numbers for a seed do not change."""
    model, numbers = EveryLayer().eval(), np.random.RandomState(0)
    for parameter in model.parameters():
        parameter.data = torch.from_numpy(numbers.uniform(-1, 1, parameter.shape) / parameter[0].numel() ** 0.5).float()
    return model


def arguments_of_every_layer(batch=1, side=24, length=5):
    numbers = np.random.RandomState(side)
    return numbers.randn(batch, 3, side, side).astype(np.float32), numbers.randint(0, 11, (batch, length))


@dataclass
class PlanFile:
    format: int
    needs_libtorch: int
    blobs: bytes
    index: dict

    @classmethod
    def read(cls, path):
        content = path.read_bytes()
        magic, number, needs_libtorch, size, index_at, checksum = HEADER.unpack_from(content)
        assert (magic, size, checksum) == (b"\x89TPKPLAN", len(content), zlib.crc32(content[64:]))
        return cls(number, needs_libtorch, content[64:index_at], json.loads(content[index_at:]))

    def write(self, path, text=None):
        rest = self.blobs + (text or json.dumps(self.index).encode())
        fields = self.format, self.needs_libtorch, 64 + len(rest), 64 + len(self.blobs), zlib.crc32(rest)
        path.unlink(missing_ok=True)
        path.write_bytes(HEADER.pack(b"\x89TPKPLAN", *fields) + rest)
        return path

    def steps(self):
        return [
            owner[key]
            for owner, key in places_in(self.index)
            if isinstance(owner[key], dict) and "out" in owner[key] and "kind" in owner[key]
        ]


def general_steps():
    """Their names and parameters, from the tables in the source."""
    tables = "".join(path.read_text() for path in sorted((ROOT / "cpp/plan/operators").glob("*.cpp")))
    shared = dict(re.findall(r'const char\* (k\w+) =\s+"([^"]+)"', tables))
    rows = re.findall(r'^ +\{"([\w.]+)", (?:"([^"]+)"|(k\w+)),', tables, re.MULTILINE)
    return {name: parameters or shared[named] for name, parameters, named in rows}


def spoil_plan(plan, kinds):
    """Any change to JSON is mostly refused. The others here give a step odd inputs or fields, and so get further."""
    choice, step = random.random(), random.choice(plan.steps())
    if choice < 0.3:
        spoil(plan.index)
    elif choice < 0.5:
        step["kind"] = random.choice(kinds)
    elif choice < 0.7 and step["in"]:
        step["in"][random.randrange(len(step["in"]))] = random.randrange(max(step["in"] + step["out"]) + 1)
    elif choice < 0.95:
        owner, key = random.choice(
            [(owner, key) for owner, key in places_in(plan.index) if type(owner[key]) is int and key != "at"]
        )
        owner[key] = random.choice([owner[key] + 1, owner[key] - 1, owner[key] * 2, -1, 0, 1, 2, 3, 64, 2**31, 2**62])
    else:
        start = random.randrange(len(plan.blobs) - 256)
        plan.blobs = plan.blobs[:start] + random.randbytes(256) + plan.blobs[start + 256 :]


def run_spoilt(sdk, folder, seeds):
    """How often each outcome came. Any but an answer, a clear refusal or a long loop fails."""
    runner, outcomes, kinds = None, Counter(), list(general_steps())
    for seed in seeds:
        random.seed(seed)
        plan = PlanFile.read(random.choice(STANDALONE_SAMPLES))
        for _ in range(random.choice([1, 1, 2, 4])):
            with suppress(LookupError, TypeError, ValueError):  # the change before has removed what this one needs
                spoil_plan(plan, kinds)
        runner = runner or RunnerProcess(sdk, launcher_for(sdk), timeout=10)
        try:
            runner.open({"model": plan.write(folder / "spoilt.plan"), "threads": 2})
            runner.request("run"), runner.request("run")
            outcomes["ran"] += 1
        except InputError as error:
            assert error.next_step, f"seed {seed}: {error}"
            outcomes[error.code] += 1
        except TimedOut:
            runner, outcomes["too slow"] = None, outcomes["too slow"] + 1
        except TorchpkgError as error:
            raise AssertionError(f"seed {seed}: {error}") from None
    return outcomes
