"""Language models: their steps, their caches, their sequences and --generate."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from support import decoders
from support.commands import run
from support.decoders import LAYERS, Decoder, Style, conversation
from support.projects import PROGRAMS, built
from torchpkg import InputError, Runner, optimize
from torchpkg.sdk.launch import launcher_for

STYLES = {
    "transformers": Style(),
    "written_out": Style(attention="added", window=20, cap=0.5),
    "by_hand": Style(write="assign", attention="filled", counts=True, like_gpt2=True),
    "passed": Style(cache="passed"),
    "copied": Style(cache="passed", write="index_copy"),
    "growing": Style(cache="growing"),
    "long": Style(capacity=200_000),
}


@pytest.fixture(scope="module")
def files(native_sdk, tmp_path_factory):
    """Gives a style's .pt2, or with a precision its plan."""
    folder = tmp_path_factory.mktemp("decoders")

    @cache
    def file_of(name, precision=None, decomposed=False):
        path = folder / f"{name}-{precision}-{decomposed}.{'plan' if precision else 'pt2'}"
        if precision:
            optimize(file_of(name, None, decomposed), path, native_sdk, precision=precision, standalone=True)
        else:
            program = decoders.exported(STYLES[name])
            torch.export.save(program.run_decompositions() if decomposed else program, path)
        return path

    return file_of


@cache
def expected(name):
    with torch.no_grad():
        return conversation(Decoder(STYLES[name]), STYLES[name])


def error_of(actual, wanted):
    return np.linalg.norm(actual - wanted) / np.linalg.norm(wanted)


def answers(served, path, style, **options):
    served.open(path, **options)
    return conversation(served.run, style), served.optimization()


@pytest.mark.parametrize("precision", [None, "fp32"], ids=["model", "plan"])
@pytest.mark.parametrize(
    ("name", "decomposed"), [*((name, False) for name in STYLES if name != "long"), ("transformers", True)]
)
def test_each_style_runs_on_a_decoder_s_steps_with_pytorch_s_answers(served, files, name, decomposed, precision):
    style = STYLES[name]
    logits, report = answers(served, files(name, precision, decomposed), style)
    assert error_of(logits, expected(name)) < 1e-5
    ran = Counter(layer["operation"] for layer in report["layers"])
    ran.update({each["name"].removeprefix("aten::"): each["calls"] for each in report["left_to_libtorch"]})
    assert (ran["packed_attention"], ran["rotary"], ran["packed_embedding"]) == (LAYERS, 2 * LAYERS, 1)
    assert ran["packed_linear"] == 4 * LAYERS + 1
    assert ran["write_cache"] == (0 if style.cache == "growing" else 2 * LAYERS)
    assert (ran["rms_norm"], ran["gate"]) == ((1, 0) if style.like_gpt2 else (2 * LAYERS + 1, LAYERS))
    assert not {"pow", "tanh", "copy", "copy_", "index_put"} & set(ran)


@pytest.mark.parametrize("name", ["transformers", "written_out", "by_hand"])
def test_attention_reads_only_the_keys_that_it_sees(torchrun, files, name):
    np.save("position.npy", [99])
    inputs = ["--input=1x1:int64", *([] if STYLES[name].counts else ["--input=position.npy"])]
    layers = torchrun(files(name, "fp32"), *inputs)["optimization"]["layers"]
    seen = {layer["sizes"]["keys"] for layer in layers if "keys" in layer["sizes"]}
    assert seen == {{"transformers": 100, "written_out": 20, "by_hand": 1}[name]}


class RepeatsAsItWrites(nn.Module):
    """The values' cache is written between the repetition of the keys and their use."""

    def __init__(self, has_one_cache=False):
        super().__init__()
        self.register_buffer("keys", torch.zeros(1, 2, 70, 8))
        self.register_buffer("values", self.keys if has_one_cache else torch.zeros(1, 2, 70, 8))

    def forward(self, x, position):
        query, key, value = x.split([4, 2, 2], 1)
        keys = self.keys.index_copy_(2, position, key)[:, :, None].expand(1, 2, 2, -1, 8).reshape(1, 4, -1, 8)
        values = self.values.index_copy_(2, position, value)[:, :, None].expand(1, 2, 2, -1, 8).reshape(1, 4, -1, 8)
        return nn.functional.scaled_dot_product_attention(query, keys, values, torch.arange(70)[None] <= position)


@pytest.mark.parametrize("form", ["exported", "decomposed", "scripted", "one_cache"])
def test_keys_are_read_in_place_past_a_write_to_another_cache_only(served, tmp_path, form):
    torch.manual_seed(0)
    calls = [(torch.randn(1, 8, 1, 8), torch.tensor([at])) for at in range(3)]
    model, reference = (RepeatsAsItWrites(form == "one_cache") for _ in range(2))
    if form in ("scripted", "one_cache"):
        torch.jit.script(model).save(path := tmp_path / "m.pt")
    else:
        program = torch.export.export(model, calls[-1])
        torch.export.save(program.run_decompositions() if form == "decomposed" else program, path := tmp_path / "m.pt2")
    served.open(path)
    for call in calls:
        assert error_of(served.run(*call), reference(*call).numpy()) < 1e-5
    report = served.optimization()
    (attention,) = (layer for layer in report["layers"] if layer["operation"] == "packed_attention")
    assert report["dropped"] == [] and (attention["sizes"].get("keys", 70) < 70) == (form != "one_cache")


@pytest.mark.parametrize(
    ("cpu", "kernel"), [("cortex-a53", "neon-widening"), ("kunpeng920", "neon-sdot"), ("neoverse-v2", "neon-smmla")]
)
@pytest.mark.parametrize(("precision", "suffix", "most"), [("int8", "blocks", 0.02), ("int4", "int4", 0.25)])
def test_every_cpu_runs_a_plan_in_blocks_as_it_was_saved(native, arm_as, files, cpu, kernel, precision, suffix, most):
    style, plan = STYLES["transformers"], files("transformers", precision)
    logits, report = answers(arm_as(cpu), plan, style)
    kernels = [layer["kernel"] for layer in report["layers"] if layer["operation"].endswith("_linear")]
    values_and_head = [f"{kernel}-blocks"] * (1 + LAYERS * (precision == "int4"))
    assert Counter(kernels) == Counter([f"{kernel}-{suffix}"] * 4 * LAYERS + values_and_head)
    assert 0 < error_of(logits, expected("transformers")) < most
    assert error_of(logits, answers(native, plan, style)[0]) < 0.02


def test_int8_takes_blocks_where_weights_have_outliers_and_keeps_the_small_ones(native, tmp_path):
    torch.manual_seed(0)
    model, x = nn.Sequential(nn.Linear(1024, 64), nn.Linear(64, 8)).eval(), torch.randn(5, 1024)
    model[0].weight.data[:, 0], x[:, 0] = 8, 0
    torch.export.save(torch.export.export(model, (x,)), tmp_path / "m.pt2")
    native.open(tmp_path / "m.pt2", precision="int8")
    assert error_of(native.run(x), model(x).detach().numpy()) < 0.1
    layers = native.optimization()["layers"]
    assert [layer["kernel"].endswith("-blocks") for layer in layers] == [True, False]


def test_a_plan_holds_tied_weights_once_and_an_empty_cache_takes_no_room(torchrun, files):
    weights = sum(parameter.nbytes for parameter in Decoder(Style()).parameters())
    key_numbers = 8 * STYLES["long"].capacity
    assert weights < files("long", "fp32").stat().st_size - key_numbers < 1.07 * weights
    caches_mb = sum(each.nbytes for each in decoders.empty_caches(STYLES["long"])) / 1e6
    assert torchrun(files("long", "fp32"), "--generate=4", "--iterations=1")["peak_memory_mb"] < caches_mb / 2


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_half_precision_weights_take_the_kernels_once_a_precision_is_named(served, tmp_path, dtype):
    style, path = Style(), tmp_path / "half.pt2"
    torch.export.save(decoders.exported(style, dtype), path)
    widened = conversation(Decoder(style).to(dtype).float(), style)
    for precision, most in (("fp32", 1e-5), ("int8", 0.02)):
        logits, report = answers(served, path, style, precision=precision)
        assert error_of(logits, widened) < most
        assert sum(layer["operation"].endswith("_linear") for layer in report["layers"]) == 4 * LAYERS + 1
    served.open(path)
    warned = served.request("describe")["warnings"]
    assert [warning["code"] for warning in warned] == ["half_weights"]


def test_a_traced_model_in_half_precision_is_widened_too(native, tmp_path):
    class Casting(nn.Linear):
        def forward(self, x):
            return super().forward(x.half()) + torch.ones(4, dtype=torch.half)

    model, x = Casting(8, 4).half().eval(), torch.randn(3, 8)
    torch.jit.trace(model, x).save(tmp_path / "m.pt")
    native.open(tmp_path / "m.pt", precision="fp32")
    answer = native.run(x)
    assert error_of(answer, (x @ model.weight.float().T + model.bias.float() + 1).detach().numpy()) < 1e-6


def tokens(*ids):
    return np.array([ids])


@pytest.mark.parametrize("isolate", [False, True])
@pytest.mark.parametrize("precision", [None, "fp32"], ids=["model", "plan"])
def test_forks_go_on_from_a_shared_prompt_and_reset_starts_again(native_sdk, files, precision, isolate):
    def alone(*calls):
        model = Decoder(STYLES["by_hand"])
        return [model(torch.tensor([ids])) for ids in calls][-1].detach().numpy()

    runner = Runner(files("by_hand", precision), native_sdk, isolate=isolate, threads=1)
    runner.run(tokens(1, 2, 3))
    forks = [runner.fork() for _ in range(3)]
    assert error_of(runner.run(tokens(9)), alone((1, 2, 3), (9,))) < 1e-5
    runner.close()

    def go_on(number):
        return [forks[number].run(tokens(number)) for _ in range(20)][-1]

    with ThreadPoolExecutor(3) as pool:
        for number, logits in enumerate(pool.map(go_on, range(3))):
            assert error_of(logits, alone((1, 2, 3), *[(number,)] * 20)) < 1e-5
    last = forks.pop().fork()
    forks.clear()
    last.reset()
    assert error_of(last.run(tokens(4, 5)), alone((4, 5))) < 1e-5


@pytest.mark.parametrize("precision", [None, "fp32"], ids=["model", "plan"])
def test_a_full_cache_is_an_error_that_changes_nothing(served, files, precision):
    served.open(files("by_hand", precision))
    model = Decoder(STYLES["by_hand"])
    prompt = torch.arange(158)[None] % 150
    served.run(prompt)
    model(prompt)
    with pytest.raises(InputError, match="it has 160 positions, and this call needs position 160") as raised:
        served.run(tokens(1, 2, 3))
    assert raised.value.code == "cache_full"
    assert error_of(served.run(tokens(7, 8)), model(torch.tensor([[7, 8]])).detach().numpy()) < 1e-5


@pytest.mark.parametrize("name", ["passed", "copied"])
@pytest.mark.parametrize("donate", [False, True])
def test_a_passed_cache_is_written_in_place_only_if_it_was_donated(native_sdk, files, name, donate):
    with Runner(files(name, "fp32"), native_sdk, donate=donate) as runner:
        given = [each.numpy() for each in decoders.empty_caches(STYLES[name])]
        _, returned = runner.run(tokens(1, 2), np.arange(2), given)
        for before, after in zip(given, returned, strict=True):
            assert after.any() and before.any() == donate and np.shares_memory(before, after) == donate
        assert error_of(conversation(runner.run, STYLES[name]), expected(name)) < 1e-5


def test_cpp_forks_and_resets(arm_sdk, files, tmp_path):
    built(arm_sdk, PROGRAMS / "sequences", tmp_path)
    run(*launcher_for(arm_sdk).prefix, tmp_path / "sequences", files("by_hand", "int8"))


@pytest.mark.parametrize("precision", [None, "fp32"], ids=["model", "plan"])
@pytest.mark.parametrize("name", ["transformers", "by_hand", "passed", "growing"])
def test_generate_finds_how_to_call_a_decoder(served, files, name, precision):
    served.open(files(name, precision))
    report = served.request("generate", generate=5, iterations=8, **{"prompt-tokens": 7})
    made = report["generation"]
    assert (made["prompt_calls"], made["rounds"], report["iterations"]) == (1, 2, 8)
    assert made["tokens_per_s"] == pytest.approx(1000 / report["latency_ms"]["mean"])
    assert error_of(conversation(served.run, STYLES[name]), expected(name)) < 1e-5


def test_generate_fills_the_cache_exactly_and_gates_on_a_baseline(torchrun, files):
    torch.export.save(decoders.exported(Style(capacity=12), is_dynamic=False), "one.pt2")
    measure = ["one.pt2", "--prompt-tokens=9", "--iterations=60"]
    saved = torchrun(*measure, "--generate=4")
    assert saved["generation"]["prompt_calls"] == 9
    assert torchrun(*measure, "--generate=5", status=2)["error"]["code"] == "cache_full"
    Path("saved.json").write_text(json.dumps(saved))
    gate = ["--baseline=saved.json", "--max-regression=100000"]
    assert torchrun(*measure, "--generate=4", *gate)["baseline"]["passed"]
    assert not torchrun(*measure, "--generate=3", *gate, status=1)["baseline"]["same_work"]


@pytest.mark.parametrize(
    ("model", "example", "cause"),
    [(nn.Linear(2, 2), torch.ones(1, 2), "no token ids"), (nn.Embedding(9, 9), torch.tensor([[1]]), "no cache")],
)
def test_generate_refuses_what_is_no_decoder(torchrun, model, example, cause):
    torch.export.save(torch.export.export(model.eval(), (example,)), "m.pt2")
    assert cause in torchrun("m.pt2", "--generate=4", status=2)["error"]["cause"]


def test_kl_is_the_divergence_of_the_tokens_distributions(torchrun, native, files):
    ids, positions = tokens(*range(20, 60)), np.arange(40)
    Path("set").mkdir()
    np.savez("set/text.npz", input_ids=ids, cache_position=positions)
    model, gate = files("transformers"), ["--dataset=set", "--metric=kl", "--precision=int4"]
    native.open(model, precision="int4")
    ours, theirs = (
        torch.as_tensor(call(*map(torch.tensor, (ids, positions)))) for call in (native.run, Decoder(Style()))
    )
    divergence = (theirs.softmax(-1) * (theirs.log_softmax(-1) - ours.log_softmax(-1))).sum(-1).mean().item()
    report = torchrun(model, *gate, f"--at-most={2 * divergence}")["dataset"]
    assert report["value"] == pytest.approx(divergence, rel=1e-2) == report["worst"][0]["value"]
    assert not torchrun(model, *gate, f"--at-most={divergence / 2}", status=1)["dataset"]["passed"]
    assert "--at-most" in torchrun(model, *gate, "--at-least=0.9", status=2)["error"]["next_step"]
