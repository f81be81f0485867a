"""Files from torch.export.save, on the native SDK and on the arm64 one, whose libtorch is far older than they are."""

import json
import zipfile

import numpy as np
import pytest
import torch
from torch import nn
from torch._export.serde import schema, serialize
from torch.export.pt2_archive._package import package_pt2

from support import exported, models
from support.commands import ROOT, SCRIPTS, run, torchpkg, torchpkg_json
from support.exported import EXPORTABLE, Function, calls_of
from support.models import save, with_program
from support.spoiling import open_spoilt
from torchpkg import InputError, Runner
from torchpkg.runner.answers import agreement

STORED = ROOT / "tests/data/exported"
SERVED = {
    "convolutions": {"packed_conv", "depthwise_conv", "max_pool", "upsample", "packed_linear", "softmax"},
    "sound": {"packed_conv"},
    "decoder": {"packed_linear", "packed_attention", "layer_norm"},
    **{name: {"packed_linear"} for name in ("stream", "loop", "scanned", "autocast")},
}
# PyTorch's own module of these files gives other shapes, or they cannot be made.
BEYOND_PYTORCH_2_9 = {("recurrent", True), ("mapped", False), ("mapped", True), ("experts", False), ("experts", True)}
EXPORTS = [
    pytest.param(name, decompose, id=f"{name}-{'decomposed' if decompose else 'whole'}")
    for name in EXPORTABLE
    for decompose in (False, True)
    if torch.__version__ >= "2.10" or (name, decompose) not in BEYOND_PYTORCH_2_9
]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")

    def path_of(name, decompose=False):
        path = folder / f"{name}{'-decomposed' * decompose}.pt2"
        return path if path.exists() else exported.export(name, folder, decompose)

    return path_of


def check_answers(served, path, name, **options):
    served.open(path, **options)
    for arguments, keywords, expected in calls_of(name):
        outcome = agreement(served.run(*arguments, **keywords), expected)
        assert outcome.agrees, outcome.detail
    report = served.request("describe")
    assert report["format"] == "export" and report["optimization"]["dropped"] == []
    is_warned = name in ("weights", "experts") and options.get("optimize") != "none"
    assert [warning["code"] for warning in report["warnings"]] == ["half_weights"] * is_warned
    return report["optimization"]


@pytest.mark.parametrize(("name", "decompose"), EXPORTS)
def test_answers_are_pythons_and_layers_get_kernels(native, arm, saved, name, decompose):
    path = saved(name, decompose)
    assert check_answers(native, path, name, optimize="none")["applied"] == []
    for served, kernels in ((native, ("avx", "neon")), (arm, "neon")):
        layers = check_answers(served, path, name)["layers"]
        ours = {layer["operation"] for layer in layers if layer["kernel"].startswith(kernels)}
        assert ours >= SERVED.get(name, set())


@pytest.mark.parametrize(
    "path", sorted(STORED.glob("2.[19]*/*.pt2")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_files_that_other_releases_wrote(native, arm, path):
    for served in (native, arm):
        check_answers(served, path, path.stem.removesuffix("-decomposed"))


@pytest.mark.parametrize("release", ["2.7", "2.8"])
def test_an_older_layout_is_refused_with_the_cure(native, release):
    with pytest.raises(InputError, match=f"{release}.\nExport the model again, with PyTorch 2.9") as refused:
        native.open(next(STORED.glob(f"{release}.*/*.pt2")))
    assert refused.value.code == "unsupported_model"


def test_results_keep_their_nesting_and_arguments_go_by_name_or_position(native_sdk, saved):
    runner = Runner(saved("nested"), native_sdk)
    (batch, pair, rows), keywords, expected = calls_of("nested")[0]
    turned = dict(reversed(batch.items()))
    for answer in (
        runner.run(batch, pair, rows, "sum", keywords["scale"]),
        runner.run(scale=keywords["scale"], rows=rows, pair=list(pair), batch=turned),
    ):
        np.testing.assert_equal(answer["rest"], expected["rest"])
        assert list(answer) == ["total", "pair", "rest"] and isinstance(answer["pair"], tuple)
        assert agreement(answer, expected).agrees
    for wrong, cause in [
        ({"mode": "max"}, "mode is max, and the model was exported for sum"),
        ({"batch": {"left": rows[0]}}, "a dict of left, right"),
        ({"batch": {**batch, "right": rows[0]}}, "2 items"),
        ({"size": 3}, "no argument 'size'"),
    ]:
        with pytest.raises(InputError, match=cause):
            runner.run(**{"batch": batch, "pair": pair, "rows": rows, **keywords, **wrong})
    with pytest.raises(InputError, match="'pair' is missing"):
        runner.run(batch, rows=rows)
    with pytest.raises(InputError, match="'batch' is given twice"):
        runner.run(batch, batch=batch)


@pytest.mark.parametrize("optimize", ["none", "auto"])
def test_shapes_types_and_ranges_are_enforced_and_nothing_is_lost(native, saved, optimize):
    native.open(saved("sizes"), optimize=optimize)
    arguments, _, expected = calls_of("sizes")[0]
    for lengths, cause in [
        ((3, 4, 6), r"x.shape\[0\] is 3, and the model was exported for at least 4"),
        ((51, 52, 102), "at most 50"),
        ((6, 6, 12), r"longer.shape\[0\] is 6, and the model was exported for 7"),
        ((6, 7, 13), "exported for 12"),
        (((6, 1), 7, 12), "float32 with 1 dimensions"),
    ]:
        with pytest.raises(InputError, match=cause) as refused:
            native.run(*(np.zeros(length, np.float32) for length in lengths), 5)
        assert refused.value.code == "bad_arguments"
        assert agreement(native.run(*arguments), expected).agrees
    with pytest.raises(InputError, match="x is 6:float64"):
        native.run(np.zeros(6), *arguments[1:])
    native.open(saved("convolutions"), optimize=optimize)
    with pytest.raises(InputError, match=r"shape\[2\] is 13.* for 12. Export it with dynamic_shapes"):
        native.run(np.zeros((2, 3, 13, 14), np.float32))


@pytest.mark.parametrize("decompose", [False, True])
def test_assertions_in_the_graph_hold(native, saved, decompose):
    for name, wrong, cause in [("data_dependent", np.ones(6), "<= 5"), ("inverse", -4 * np.eye(3), "singular")]:
        native.open(saved(name, decompose))
        native.run(*calls_of(name)[0][0])
        with pytest.raises(InputError, match=cause):
            native.run(wrong.astype(np.float32))


def test_every_element_type_of_the_schema_is_read_or_refused(native, tmp_path):
    x = torch.tensor([0.0, 1.3, 2.7, 100.1])
    types = {dtype: schema.ScalarType(number).name for dtype, number in serialize._TORCH_TO_SERIALIZE_DTYPE.items()}
    lacking = {dtype for dtype, name in types.items() if name == "FLOAT8E8M0FNU"}
    model = Function(lambda _, x: [x.to(dtype).to(torch.complex128) for dtype in types.keys() - lacking])
    native.open(save(model, tmp_path / "m.pt2", x))
    np.testing.assert_equal(native.run(x.numpy()), exported.as_arrays(model(x)))
    for dtype in lacking:
        with pytest.raises(InputError, match="element type 33"):
            native.open(save(Function(lambda _, x, dtype=dtype: x.to(dtype)), tmp_path / "m.pt2", x))


def test_the_command_needs_no_flag_and_no_python(arm_sdk, native_sdk, saved, tmp_path):
    np.save(tmp_path / "y.npy", calls_of("decoder")[0][2])
    options = [saved("decoder"), "--bench", "--iterations=2", "--warmup=1", "--expect", tmp_path / "y.npy"]
    assert "p99" in run("env", "-i", native_sdk.path / "bin/torchrun-cpp", *options).stdout
    report = json.loads(run(SCRIPTS / "torchrun-cpp", "--sdk", arm_sdk, *options, "--json").stdout)
    assert report["expect"]["passed"] and "head" in {layer["name"] for layer in report["optimization"]["layers"]}


def test_inputs_on_the_command_line(torchrun, saved):
    assert torchrun(saved("decoder"), "--input=3x5")["inputs"] == ["3x5:int64"]
    assert torchrun(saved("decoder"), "--seed=1")["outputs"] != torchrun(saved("decoder"))["outputs"]
    np.save("zero.npy", np.float32(0))
    assert torchrun(saved("nested"), "--input=scale=zero.npy")["outputs"][0]["values"] == [0, 0, 0]
    flat = torchrun(saved("nested"), *["--input=3"] * 7, "--input=sum", "--input=scalar")
    nested = ['--input={"left": "3", "right": [3, 3]}', "--input=[3, 3]", "--input=rows=[3, 3]", "--input=scale=scalar"]
    assert torchrun(saved("nested"), *nested)["outputs"] == flat["outputs"]


@pytest.mark.parametrize("precision", ["int8", "fp16", "bf16"])
def test_lower_precisions_on_arm64(arm, saved, precision):
    arm.open(saved("decoder", True), precision=precision)
    optimization = arm.request("run")["optimization"]
    assert precision in optimization["applied"] and 1e-5 < optimization["relative_error"] < 0.05


@pytest.mark.extended
def test_verify_compare_and_tune_take_it(native_sdk, saved, tmp_path):
    path = saved("convolutions")
    assert torchpkg_json("verify", native_sdk, "--model", path)["passed"]
    torchpkg("compare", path, native_sdk, native_sdk, "--rounds=6", "--round-seconds=0.01")
    torchpkg("tune", path, "--sdk", native_sdk, "--budget=6", "-o", tmp_path / "tuned.json")
    arguments, _, expected = calls_of("convolutions")[0]
    assert agreement(Runner(path, native_sdk, config=tmp_path / "tuned.json").run(*arguments), expected).agrees


def test_each_program_of_an_archive_is_a_method(native_sdk, tmp_path):
    x, layer = torch.randn(2, 4), nn.Linear(4, 4)
    programs = {"encode": torch.export.export(layer, (x,)), "decode": torch.export.export(nn.Tanh(), (x,))}
    package_pt2(tmp_path / "m.pt2", exported_programs=programs)
    runner = Runner(tmp_path / "m.pt2", native_sdk)
    assert agreement(runner.run(x.numpy(), method="encode"), models.answer(layer, [x])).agrees
    assert agreement(runner.run(x.numpy(), method="decode"), x.tanh().numpy()).agrees
    with pytest.raises(InputError, match="one of: decode, encode"):
        runner.run(x.numpy())


def test_it_survives_being_zipped_again_and_a_gpu_s_name(native, saved, tmp_path):
    with (
        zipfile.ZipFile(saved("decoder")) as old,
        zipfile.ZipFile(tmp_path / "m.zip", "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name))
    check_answers(native, tmp_path / "m.zip", "decoder")
    native.open(
        models.edited(saved("inverse"), tmp_path / "gpu.pt2", lambda _, text: text.replace(b'"cpu"', b'"cuda"'))
    )
    assert [warning["code"] for warning in native.request("run")["warnings"]] == ["saved_for_gpu"]


def test_the_cure_for_python_s_functions_in_a_graph_works(native, tmp_path):
    program = torch.export.export(Function(lambda _, x: torch.vmap(torch.dot)(x, x)), (torch.ones(2, 3),))
    if torch.__version__ >= "2.13":  # earlier ones cannot save it
        torch.export.save(program, tmp_path / "m.pt2")
        with pytest.raises(InputError, match="run_decompositions"):
            native.open(tmp_path / "m.pt2")
    torch.export.save(program.run_decompositions(), tmp_path / "m.pt2")
    native.open(tmp_path / "m.pt2")
    assert native.run(np.ones((2, 3), np.float32)).tolist() == [3, 3]


def test_a_view_that_suited_the_example_s_strides_takes_a_dense_array(native, tmp_path):
    x = torch.randn(3, 2).t()
    native.open(save(Function(lambda _, x: x.t().view(-1)), tmp_path / "m.pt2", x), optimize="none")
    assert native.run(x.numpy()).tolist() == x.t().flatten().tolist()


def test_spoilt_files_open_or_are_refused(native_sdk, saved, tmp_path):
    originals = [saved(name, True) for name in ("decoder", "branches", "nested", "sizes", "stream", "scanned")]
    outcomes = open_spoilt(native_sdk, originals, tmp_path, range(400))
    assert outcomes["opened"] > 40 and outcomes["damaged_model"] > 40


def retarget(target):
    return lambda _, nodes: nodes[0].update(target=target)


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        (retarget("torch.ops.aten.hash_tensor.default"), "newer_pytorch", "aten::hash_tensor.*\n.*--torch 2.9.1"),
        (retarget("torch.ops.aten.future.default"), "newer_pytorch", f"--torch {torch.__version__.partition('+')[0]}"),
        (retarget("torch.ops.torchvision.nms.default"), "unknown_operator", "--load-library torchvision/_C.so"),
        (retarget("torch.ops.higher_order.flex_attention"), "unsupported_model", "flex_attention"),
        (retarget("os.system"), "unsupported_model", "Python function os.system"),
        (retarget("torch.ops.aten.linear.default"), "newer_pytorch", "aten::linear.n"),
        (lambda _, nodes: nodes.reverse(), "damaged_model", "before it makes"),
        (lambda _, nodes: nodes[0].update(inputs=[]), "damaged_model", "does not fit"),
        (lambda program, _: program["schema_version"].update(major=9), "unsupported_model", "version 9"),
        (lambda program, _: program.pop("graph_module"), "damaged_model", "graph_module"),
    ],
)
def test_what_cannot_run_is_named(arm, saved, tmp_path, change, code, words):
    with pytest.raises(InputError, match=words) as refused:
        arm.open(with_program(saved("inverse"), tmp_path / "m.pt2", change))
    assert refused.value.code == code


def test_weights_that_are_not_there_are_refused(native, saved, tmp_path):
    def cut(length):
        return models.edited(
            saved("loop"), tmp_path / "m.pt2", lambda name, data: data[:length] if "weight_" in name else data
        )

    with pytest.raises(InputError, match="does not fit its data"):
        native.open(cut(8))
    with pytest.raises(InputError, match="meta device"):
        native.open(cut(0))
