"""Builds users of the C interface, and runs callers.c on the kinds of layer that need scratch memory."""

import json

import torch
from torch import nn
from torch.nn import functional as F

from support import layers, models
from support.commands import ROOT, run
from torchpkg.sdk.launch import consumer_toolchain, launcher_for

SERVED = {"depthwise_conv", "packed_attention", "lstm", "packed_linear"}


def built_against(sdk, source, folder, flags=(), language="c"):
    toolchain, lib = consumer_toolchain(sdk), sdk.path / "lib"
    compiler = [toolchain.cc, "-std=c99"] if language == "c" else [toolchain.cxx, "-xc++"]
    run(
        *(*compiler, ROOT / "tests/support" / source, "-o", folder / "program", *flags),
        *("-Wall", "-Wextra", "-Werror", "-I", sdk.path / "include", "-L", lib, "-ltorchrun", "-lm"),
        f"-Wl,--disable-new-dtags,--allow-shlib-undefined,-rpath,{lib}/torchpkg:{lib}",
    )
    return folder / "program"


def forward(x, dense, depthwise, lstm, head):
    x = depthwise(dense(x).relu()).flatten(2).transpose(1, 2)[:, None]
    return head(lstm(F.scaled_dot_product_attention(x, x, x)[:, 0, :9])[0])


def call_concurrently(sdk, folder, how, option, flags=(), env=None):
    torch.manual_seed(0)
    parts = [nn.Conv2d(16, 32, 3, padding=1), nn.Conv2d(32, 32, 3, groups=32), nn.LSTM(32, 8, batch_first=True)]
    model = layers.Function(forward, *parts, nn.Linear(8, 5)).eval()
    path = models.traced(model, torch.randn(1, 16, 9, 9), folder / "m.pt")
    program = built_against(sdk, "callers.c", folder, ["-fopenmp", *flags])
    finished = run(*launcher_for(sdk).prefix, program, how, f"model={path}", option, env=env)
    assert {layer["operation"] for layer in json.loads(finished.stdout)["optimization"]["layers"]} >= SERVED
