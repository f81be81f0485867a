"""transformers' decoders as standalone plans: their answers, the steps that they get, and Whisper's time.

    pip install '.[benchmarks]' && python benchmarks/decoder_shapes.py SDK [--only NAME]... [--decompose]

Each is narrow and has random weights. It gets a prompt and then single tokens, and its logits are held against those
of Python's model on the whole text. On this machine's SDK, the real whisper-tiny is also timed against ONNX Runtime.
"""

import runpy
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
import transformers
from latency import THREADS, one_turn
from peers.in_process import onnxruntime

import torchpkg
from torchpkg.comparison.ratios import speedup
from torchpkg.runner.answers import agreement
from torchpkg.sdk.launch import runs_natively

CAPACITY, PROMPT, TOKENS, ROUNDS = 64, 20, 6, 15
_NARROW = {"vocab_size": 300, "hidden_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4, "pad_token_id": 0}
_GROUPED = {"intermediate_size": 192, "num_key_value_heads": 2}
_WINDOWED = {**_GROUPED, "head_dim": 32, "sliding_window": 8}
SHAPES: dict[str, dict[str, Any]] = {
    **dict.fromkeys(("llama", "qwen2", "qwen3", "phi3", "olmo2", "granite", "starcoder2", "stablelm"), _GROUPED),
    **dict.fromkeys(("gemma", "gemma2", "gemma3_text", "mistral"), _WINDOWED),
    "gpt2": {"bos_token_id": 0, "eos_token_id": 0},
    "gpt_neox": {"intermediate_size": 192},
}
Call = Callable[[np.ndarray, int], np.ndarray]


class WhisperEncoder(torch.nn.Module):
    """It gives the keys and values that each layer of the decoder attends to, so that no token computes them again."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.encoder, self.attention = model.model.encoder, [each.encoder_attn for each in model.model.decoder.layers]
        self.projections = torch.nn.ModuleList(part for each in self.attention for part in (each.k_proj, each.v_proj))

    def forward(self, features: torch.Tensor) -> list[torch.Tensor]:
        states, heads = self.encoder(features).last_hidden_state, self.attention[0].num_heads
        return [each(states).unflatten(2, (heads, -1)).transpose(1, 2).contiguous() for each in self.projections]


class WhisperDecoder(torch.nn.Module):
    """It takes its own keys and values so far, and gives them back with those of these tokens."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.decoder, self.head = model.model.decoder, model.proj_out

    def forward(self, input_ids: torch.Tensor, past: list[torch.Tensor], heard: list[torch.Tensor]) -> Any:
        caches = [transformers.DynamicCache(config=self.decoder.config) for _ in range(2)]
        for cache, tensors in zip(caches, (past, heard), strict=True):
            for layer, keys, values in zip(cache.layers, tensors[::2], tensors[1::2], strict=True):
                layer.lazy_initialization(keys, values)
                layer.keys, layer.values = keys, values
        cache = transformers.EncoderDecoderCache(*caches)
        states = self.decoder(input_ids, encoder_hidden_states=heard[0], cache=cache, use_cache=True).last_hidden_state
        return self.head(states), [each for layer in caches[0].layers for each in (layer.keys, layer.values)]


class Sweep:
    def __init__(self, sdk: torchpkg.Sdk, folder: Path, decomposes: bool) -> None:
        self.sdk, self.folder, self.decomposes = sdk, folder, decomposes
        self.ids = torch.randint(300, (1, PROMPT + TOKENS), generator=torch.Generator().manual_seed(0))

    def runner_for(self, program: Any, name: str) -> torchpkg.Runner:
        torch.export.save(program.run_decompositions() if self.decomposes else program, self.folder / "model.pt2")
        torchpkg.optimize(self.folder / "model.pt2", self.folder / name, self.sdk, standalone=True)
        return torchpkg.Runner(self.folder / name, self.sdk, threads=THREADS)

    def verdict(self, runner: torchpkg.Runner, call: Call, expected: torch.Tensor) -> str:
        starts = [0, *range(PROMPT, PROMPT + TOKENS)]
        pieces = np.split(self.ids.numpy(), starts[1:], axis=1)
        outcome = agreement(np.concatenate(list(map(call, pieces, starts)), 1), expected.numpy())
        ran = Counter(layer["operation"] for layer in runner.describe()["optimization"]["layers"])
        steps = ("packed_attention", "write_cache", "rms_norm", "rotary", "gate", "packed_embedding")
        return " | ".join(
            ["right" if outcome.agrees else f"WRONG: {outcome.detail}", *(str(ran[each]) for each in steps)]
        )

    def decoder(self, name: str) -> str:
        export = runpy.run_path(str(Path(__file__).parents[1] / "examples/chat/export.py"))["export"]
        config = transformers.AutoConfig.for_model(name, **_NARROW, **SHAPES[name])
        model = transformers.AutoModelForCausalLM.from_config(config).eval()
        expected = model(self.ids).logits
        runner = self.runner_for(export(model, CAPACITY, logits_to_keep=0), "decoder.plan")
        return self.verdict(runner, lambda ids, start: runner.run(ids, start + np.arange(ids.size)), expected)

    def whisper_runners(self, model: Any, features: torch.Tensor) -> tuple[torchpkg.Runner, torchpkg.Runner]:
        encoder, auto = WhisperEncoder(model).eval(), torch.export.Dim.DYNAMIC
        heard = encoder(features)
        example = (self.ids[:, :2], [each[:, :, :3].clone() for each in heard], heard)
        shapes = ({1: auto}, [{2: auto}] * len(heard), [None] * len(heard))
        decoder = torch.export.export(WhisperDecoder(model).eval(), example, dynamic_shapes=shapes)
        return self.runner_for(torch.export.export(encoder, (features,)), "encoder.plan"), self.runner_for(
            decoder, "decoder.plan"
        )

    def whisper(self) -> str:
        sizes = {
            f"{side}_{name}": size
            for side in ("encoder", "decoder")
            for name, size in (("layers", 2), ("attention_heads", 4), ("ffn_dim", 192))
        }
        ids = dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id", "decoder_start_token_id"), 0)
        config = transformers.WhisperConfig(vocab_size=300, d_model=128, max_source_positions=150, **sizes, **ids)
        model, features = transformers.WhisperForConditionalGeneration(config).eval(), torch.randn(1, 80, 300)
        encoder, decoder = self.whisper_runners(model, features)
        heard = encoder.run(features.numpy())
        past = [each[:, :, :0] for each in heard]

        def call(ids: np.ndarray, _: int) -> np.ndarray:
            logits, past[:] = decoder.run(ids, past, heard)
            return logits

        return self.verdict(decoder, call, model(features, decoder_input_ids=self.ids).logits)

    def whisper_against_onnxruntime(self) -> str:
        model = transformers.WhisperForConditionalGeneration.from_pretrained("openai/whisper-tiny").eval()
        features = torch.randn(1, 80, 3000)
        heard = WhisperEncoder(model)(features)
        ids, past = self.ids[:, :1], [each[:, :, :32].clone() for each in heard]
        torch.onnx.export(WhisperDecoder(model).eval(), (ids, past, heard), self.folder / "decoder.onnx", dynamo=False)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = THREADS
        peer = onnxruntime.InferenceSession(self.folder / "decoder.onnx", options)
        arrays = [each.numpy() for each in (ids, *past, *heard)]
        named = {each.name: array for each, array in zip(peer.get_inputs(), arrays, strict=True)}
        ours = self.whisper_runners(model, features)[1]
        calls = [
            partial(ours.run, arrays[0], arrays[1 : 1 + len(past)], arrays[1 + len(past) :]),
            partial(peer.run, None, named),
        ]
        if not agreement(calls[0]()[0], calls[1]()[0]).agrees:
            raise click.ClickException("The two give different logits for Whisper.")
        rounds = [[one_turn(call) for call in calls] for _ in range(ROUNDS)]
        return str(speedup([b for _, b in rounds], [a for a, _ in rounds]))


@click.command(help=__doc__)
@click.argument("sdk_folder", metavar="SDK")
@click.option("--only", multiple=True, type=click.Choice([*SHAPES, "whisper"]), default=[*SHAPES, "whisper"])
@click.option("--decompose", is_flag=True, help="After run_decompositions().")
def main(sdk_folder: str, only: tuple[str, ...], decompose: bool) -> None:
    warnings.simplefilter("ignore")
    torch.manual_seed(0)
    print("| Two layers of | Logits | Attention | Cache writes | RMS norms | Rotary | Gates | Tied embedding |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
        sweep = Sweep(torchpkg.Sdk.open(sdk_folder), Path(scratch), decompose)
        for name in only:
            try:
                print(f"| {name} | {sweep.whisper() if name == 'whisper' else sweep.decoder(name)} |", flush=True)
            except torchpkg.TorchpkgError as error:
                print(f"| {name} | refused: {error.cause} |", flush=True)
        if "whisper" in only and runs_natively(sweep.sdk):
            ratio = sweep.whisper_against_onnxruntime()
            print(f"\nwhisper-tiny's token at position 32, in fp32: {ratio} ONNX Runtime's speed")


if __name__ == "__main__":
    main()
