"""SmolLM2-135M with its real weights, against llama.cpp.

    pip install '.[benchmarks]' && python benchmarks/decoding.py SDK [--only TABLE]

An arm64 SDK gives modelled cycles. One for this machine gives the quality, the time and the memory.
"""

import json
import runpy
import statistics
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from pydoc_data.topics import topics
from typing import Any

import click
import numpy as np
import torch
import transformers
from arm_model.cores import CORES
from arm_model.pricing import price
from arm_model.tools import kept
from arm_model.tracing import Trace, trace_plan, trace_program
from latency import THREADS
from llama_cpp.files import write_gguf
from llama_cpp.libraries import caller

import torchpkg
from torchpkg.sdk.folder import RUNNER_PROGRAM
from torchpkg.sdk.launch import runs_natively
from torchpkg.system import process

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
PEERS = {"int8": "Q8_0", "int4": "Q4_0"}
CAPACITY, SMALL_CAPACITY = 2048, 256
PROMPT, TOKENS, ROUNDS = 32, 64, 9
LONG_PROMPT = 512
CORE_NAMES = ("kunpeng920", "neoverse-v2")
# The first 256 tokens of each of these pages of Python's language reference.
TOPICS = ("objects", "execmodel", "exceptions", "naming", "import", "class", "try", "comparisons", "calls", "types")

Rows = Iterator[tuple[str, ...]]


@cache
def model() -> Any:
    return transformers.AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)


def exported(capacity: int, logits_to_keep: int) -> Path:
    export = runpy.run_path(str(Path(__file__).parents[1] / "examples/chat/export.py"))["export"]

    def save(folder: Path) -> None:
        folder.mkdir()
        saved = transformers.AutoModelForCausalLM.from_pretrained(NAME)
        torch.export.save(export(saved, capacity, logits_to_keep), folder / "model.pt2")

    return kept("decoder", [NAME, capacity, logits_to_keep, transformers.__version__], save) / "model.pt2"


def gguf(precision: str) -> Path:
    return kept("gguf", [NAME, precision], lambda path: write_gguf(model(), PEERS[precision], path))


class Plans:
    def __init__(self, maker: torchpkg.Sdk, folder: Path) -> None:
        self._maker, self.folder = maker, folder

    def of(self, precision: str, capacity: int = CAPACITY, logits_to_keep: int = 1) -> Path:
        path = self.folder / f"{precision}-{capacity}-{logits_to_keep}.plan"
        if not path.exists():
            source = exported(capacity, logits_to_keep)
            torchpkg.optimize(source, path, self._maker, precision=precision, standalone=True)
        return path


def quality(sdk: torchpkg.Sdk, plans: Plans) -> Rows:
    tokenizer = transformers.AutoTokenizer.from_pretrained(NAME)
    ids = np.array([tokenizer(topics[name]).input_ids[:SMALL_CAPACITY] for name in TOPICS])
    with torch.no_grad():
        expected = model()(torch.from_numpy(ids)).logits.flatten(0, 1).log_softmax(-1)

    def row(title: str, logits: np.ndarray, path: Path) -> tuple[str, ...]:
        actual = torch.from_numpy(logits).reshape(expected.shape).log_softmax(-1)
        divergence = (expected.exp() * (expected - actual)).sum(-1).mean()
        same = (actual.argmax(-1) == expected.argmax(-1)).float().mean()
        return title, f"{divergence:.4f}", f"{same:.1%}", f"{path.stat().st_size / 1e6:.1f}"

    yield f"Against fp32, over {ids.size:,} tokens", "KL divergence", "Same top token", "File, MB"
    ids.astype(np.int32).tofile(plans.folder / "ids")
    for precision, peer in PEERS.items():
        with torchpkg.Runner(plans.of(precision), sdk, threads=THREADS) as runner:
            ours = [runner.run(token.reshape(1, 1), np.array([at])) for text in ids for at, token in enumerate(text)]
        yield row(precision, np.stack(ours), plans.of(precision))
        arguments = [gguf(precision), str(THREADS), str(SMALL_CAPACITY), plans.folder / "ids", plans.folder / "logits"]
        process.run([*caller(sdk.manifest.arch), *arguments])
        yield row(f"llama.cpp's {peer}", np.fromfile(plans.folder / "logits", np.float32), gguf(precision))


def generate(sdk: torchpkg.Sdk, plan: Path, prompt: int) -> dict[str, float]:
    options = [f"--generate={TOKENS}", f"--prompt-tokens={prompt}", f"--threads={THREADS}", "--iterations=1", "--json"]
    report = json.loads(process.run([sdk.path / RUNNER_PROGRAM, plan, *options]).stdout)
    return {**report["generation"], "peak_memory_mb": report["peak_memory_mb"]}


def time(sdk: torchpkg.Sdk, plans: Plans) -> Rows:
    figures = {"first_token_ms": "First token, ms", "tokens_per_s": "Tokens a second", "peak_memory_mb": "Peak, MB"}
    yield f"{THREADS} threads; in brackets, divided by llama.cpp's", *figures.values()
    for precision in PEERS:
        for prompt in (PROMPT, LONG_PROMPT):
            peer = [*caller(sdk.manifest.arch), gguf(precision), *map(str, (THREADS, CAPACITY, prompt, TOKENS)), "none"]
            plan = plans.of(precision)
            rounds = [(generate(sdk, plan, prompt), json.loads(process.run(peer).stdout)) for _ in range(ROUNDS)]
            cells = [
                f"{statistics.median(a[key] for a, _ in rounds):.0f} "
                f"({statistics.median(a[key] / b[key] for a, b in rounds):.2f}x)"
                for key in figures
            ]
            yield f"{precision}, a prompt of {prompt}", *cells


def traffic(_: torchpkg.Sdk, plans: Plans) -> Rows:
    """Counted, not measured: a token reads each weight once, and the cache up to its position."""
    config = model().config
    cached = 2 * config.num_hidden_layers * config.num_key_value_heads * config.head_dim
    yield "MB read for a token", *(f"At position {at}" for at in (PROMPT, LONG_PROMPT))
    for precision, peer in PEERS.items():
        for title, path, width in ((precision, plans.of(precision), 4), (f"llama.cpp's {peer}", gguf(precision), 2)):
            yield title, *(f"{(path.stat().st_size + width * cached * at) / 1e6:.0f}" for at in (PROMPT, LONG_PROMPT))


def cycles(sdk: torchpkg.Sdk, plans: Plans) -> Rows:
    def millions(trace: Trace, core: str) -> float:
        return sum(cost.cycles for cost in price(trace, CORES[core])) / 1e6

    def ours(core: str, plan: Path, positions: range) -> float:
        inputs = [plans.folder / "ids.npy", plans.folder / "positions.npy"]
        np.save(inputs[0], 1000 + 37 * np.array([positions]) % 1000)
        np.save(inputs[1], np.array(positions))
        return millions(trace_plan(sdk, CORES[core].emulated, plan, inputs, cold=False), core)

    def theirs(core: str, precision: str, counted: str) -> float:
        cpu, sizes = CORES[core].emulated, map(str, (1, SMALL_CAPACITY, PROMPT, 3))
        return millions(
            trace_program(cpu, [*caller(torchpkg.Arch.ARM64, cpu), gguf(precision), *sizes, counted], []), core
        )

    token, prompt = range(PROMPT + 1, PROMPT + 2), range(PROMPT)
    yield "Millions of modelled cycles, one thread", "Ours", "llama.cpp's", "Speed-up"
    for core in CORE_NAMES:
        works = [
            *((f"{each}, a token", plans.of(each), token, each, "token") for each in PEERS),
            *((f"{each}, a prompt of {PROMPT}", plans.of(each), prompt, each, "prompt") for each in PEERS),
        ]
        if core == CORE_NAMES[0]:
            works += [
                (
                    f"int8, a token, with a cache of {SMALL_CAPACITY}",
                    plans.of("int8", SMALL_CAPACITY),
                    token,
                    "int8",
                    "token",
                ),
                (
                    "int8, that prompt, with every position's logits",
                    plans.of("int8", logits_to_keep=0),
                    prompt,
                    "int8",
                    "prompt",
                ),
            ]
        for title, plan, positions, precision, counted in works:
            own, peer = ours(core, plan, positions), theirs(core, precision, counted)
            yield f"{CORES[core].title}: {title}", f"{own:.2f}", f"{peer:.2f}", f"{peer / own:.2f}x"


@click.command(help=__doc__)
@click.argument("sdk_folder", metavar="SDK")
@click.option("--only", type=click.Choice(["cycles", "quality", "time", "traffic"]))
@click.option("--made-with", metavar="SDK", help="A faster SDK to make the plans with, such as this machine's.")
def main(sdk_folder: str, only: str | None, made_with: str | None) -> None:
    sdk = torchpkg.Sdk.open(sdk_folder)
    tables = [cycles] if sdk.manifest.arch is torchpkg.Arch.ARM64 else []
    tables += [quality, time, traffic] if runs_natively(sdk) else []
    if only and not (tables := [table for table in tables if table.__name__ == only]):
        raise click.UsageError(f"This SDK cannot give the table {only} on this machine.")
    with tempfile.TemporaryDirectory() as scratch:
        plans = Plans(torchpkg.Sdk.open(made_with) if made_with else sdk, Path(scratch))
        for table in tables:
            for number, cells in enumerate(table(sdk, plans)):
                print(
                    f"| {' | '.join(cells)} |" + ("\n" + "|---" * len(cells) + "|" if number == 0 else ""), flush=True
                )
            print()


if __name__ == "__main__":
    main()
