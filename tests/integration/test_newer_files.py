"""A file gives the answers of the PyTorch that wrote it, on the arm64 SDK too, whose libtorch is far older."""

import contextlib
import math

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F

from operator_samples.calls import Call, Stored
from operator_samples.comparison import difference
from operator_samples.trial import Trial
from support import models
from support.exported import Function
from torchpkg import InputError

pytestmark = pytest.mark.skipif(torch.__version__ < "2.13", reason="it tests what PyTorch 2.13 answers")
X = torch.linspace(-2, 2, 48).view(3, 16).roll(5)


def best(x):
    return x.argmax(1, keepdim=True).int()


def image(x):
    return (x * 300).half().view(1, 2, 4, 6)


# These have one right answer, whichever release saved the file.
MENDED = {
    "rms_norm with an outlier": lambda x: F.rms_norm((x * 300).half(), [16], x[0].half(), 1e-6),
    "instance_norm": lambda x: F.instance_norm(image(x)),
    "batch_norm": lambda x: F.batch_norm(image(x), None, None, training=True),
    "gather": lambda x: x.gather(1, best(x)),
    "scatter": lambda x: x.scatter(1, best(x), x * 2),
    "scatter_add_": lambda x: x.clone().scatter_add_(1, best(x), x),
    "scatter_reduce": lambda x: x.scatter_reduce(1, best(x), x, "prod"),
    "take_along_dim": lambda x: x.take_along_dim(-best(x).long(), 1),
    "softshrink": lambda x: F.softshrink(x.log()),
    "clamp_": lambda x: x.clone().clamp_(min=math.nan),
    "ldexp": lambda x: torch.ldexp(x * 1e-30, best(x) + 150),
    "lerp": lambda x: x.lerp(x * 2, x[0, 0].double()),
    "where": lambda x: torch.where(x > 0, x.half(), -1e9),
    "reflection": lambda x: F.pad(image(x), [1, 2, 1, 1], "reflect"),
    "replication": lambda x: F.pad(image(x), [1, 2, 1, 1], "replicate"),
    "adaptive_max_pool3d": lambda x: F.adaptive_max_pool3d(image(x), [1, 2, 2]),
    "positions of maxima": lambda x: F.adaptive_max_pool2d_with_indices(
        x.bfloat16().repeat(1, 40).cumsum(1)[None], [1, 7]
    )[1],
    "conv_transpose1d": lambda x: F.conv_transpose1d(*[x.abs().bfloat16().repeat(1, 20).view(1, 1, -1)] * 2),
    "mse_loss": lambda x: F.mse_loss(x.bfloat16(), x.bfloat16() * 2),
    "mse_loss of two types": lambda x: F.mse_loss(x.half(), x * 2),
    "isin": lambda x: torch.isin(x.bfloat16(), x[0].bfloat16()),
    "trace": lambda x: x.half().trace(),
    "i1": lambda x: torch.special.i1(x.half()),
    "asin": lambda x: torch.complex(x * 1e3, x).asin(),
    "logsumexp": lambda x: torch.complex(x * 1e-3, x * 1e-3).view(-1, 2).logsumexp(1),
}
# PyTorch 2.5 meant another answer.
REDEFINED = {
    "rms_norm's own eps": lambda x: F.rms_norm((x / 50).bfloat16(), [16]),
    "rms_norm with a wider weight": lambda x: F.rms_norm(x.half(), [16], x[0], 1e-6),
    "float8": lambda x: (x * 400).to(torch.float8_e4m3fn),
}
OF_THE_DEFAULT_TYPE = {
    "linspace": lambda _: torch.linspace(0.1, 0.9, 8),
    "arange": lambda _: torch.arange(0, 1, 0.1),
    "full": lambda _: torch.full([2], 0.1),
    "eye": lambda _: torch.eye(2) / 3,
    "window": lambda _: torch.hann_window(7),
    "division": lambda n: n / 7,
    "division of tensors": lambda n: n / (n + 1),
    "product": lambda n: n * 0.1,
    "product with one": lambda n: n * 1.0,
    "mask": lambda n: (n > 2) * 0.1,
    "sqrt": lambda n: n.sqrt(),
    "power": lambda n: 1.001**n,
    "where": lambda n: torch.where(n > 2, 0.1, 0.3),
    "where with a tensor": lambda n: torch.where(n > 2, n, 0.3),
    "branch": lambda n: torch.cond(n.sum() > 0, lambda n: n / 3, lambda n: n / 7, [n]),
    "comparison": lambda n: n > 2.99999999,
    "comparison of large numbers": lambda n: n > 2048.0,
    "float32 stays": lambda n: n.float() / 7,
}
WITH_NUMBERS = {
    f"{dtype} {name} {number}": lambda x, dtype=dtype, name=name, number=number: getattr((x > 0).to(dtype), name)(
        number
    )
    for dtype, names, numbers in [
        (torch.bool, "__ior__ __iand__ __ixor__ mul_ add_ bitwise_or_ fill_ eq_ __or__ mul add", [True, False]),
        (torch.bool, "mul add __and__", [1, 0]),
        (torch.uint8, "__ior__ mul_ add_ pow_ clamp_max_ mul div", [True, 1]),
        (torch.float16, "mul_ add_ div_ pow", [True, 1, 0.1]),
    ]
    for name in names.split()
    for number in numbers
} | {
    "a factor that float16 lacks": lambda x: (x / 100).half().mul_(7e4),
    "zero": lambda x: torch.copysign(x, 0.0),
    "negative zero": lambda x: torch.copysign(x, -0.0),
}


@pytest.fixture
def both(native, arm):
    return native, arm


def model_of(functions):
    return Function(lambda _, x: tuple(function(x) for function in functions.values()))


def exported(model, x, path, decompose=False):
    program = torch.export.export(model, (x,))
    torch.export.save(program.run_decompositions() if decompose else program, path)
    return path


def traced(model, x, path):
    torch.jit.trace(model.eval(), x, check_trace=False).save(path)
    return path


def differences(served, path, functions, x):
    """By the function's name. NumPy lacks some types, whose numbers come as float32."""
    found = {}
    for optimize in ("none", "auto"):
        served.open(path, optimize=optimize)
        served.run(x.numpy())
        for (name, function), got in zip(functions.items(), served.run(x.numpy()), strict=True):
            wanted = Stored.of(function(x))
            dtype = torch.tensor(got).dtype
            if dtype == torch.float32 and wanted.dtype in (torch.bfloat16, torch.float8_e4m3fn):
                dtype = wanted.dtype
            if kind := difference("sum.default", got, dtype, wanted):
                found[name] = kind
    return found


@contextlib.contextmanager
def default_dtype(dtype):
    torch.set_default_dtype(dtype)
    try:
        yield
    finally:
        torch.set_default_dtype(torch.float32)


def test_an_exported_file_has_its_own_release_s_operators(arm, tmp_path):
    functions = MENDED | REDEFINED
    assert differences(arm, exported(model_of(functions), X, tmp_path / "m.pt2"), functions, X) == {}


def test_a_trace_has_the_operators_that_were_mended(arm, tmp_path):
    assert differences(arm, traced(model_of(MENDED), X, tmp_path / "m.pt"), MENDED, X) == {}


def test_a_script_has_them_in_the_functions_that_it_calls(arm, tmp_path):
    model, x = nn.Sequential(nn.InstanceNorm2d(2), nn.RMSNorm(6, 1e-6, elementwise_affine=False)).eval(), image(X)
    torch.jit.script(model).save(tmp_path / "m.pt")
    arm.open(tmp_path / "m.pt")
    np.testing.assert_allclose(arm.run(x.numpy()), model(x).detach(), atol=5e-3)


@pytest.mark.parametrize("name", REDEFINED)
def test_a_trace_is_refused_where_the_release_would_decide(arm, tmp_path, name):
    arm.open(traced(Function(lambda _, x: REDEFINED[name](x)), X, tmp_path / "m.pt"))
    with pytest.raises(InputError, match=r"^PyTorch 2\.\d+ and this SDK's .* does not say which saved it") as refused:
        arm.run(X.numpy())
    assert refused.value.code == "newer_pytorch"


def test_what_the_sdk_cannot_express_is_refused(arm, tmp_path):
    model = Function(lambda _, x: F.grid_sample(image(x), x.half().view(1, 4, 6, 2), align_corners=True))
    for path in (traced(model, X, tmp_path / "m.pt"), exported(model, X, tmp_path / "m.pt2")):
        arm.open(path)
        with pytest.raises(InputError, match="lacks aten::grid_sampler in float16") as refused:
            arm.run(X.numpy())
        assert refused.value.code == "newer_pytorch"


def test_a_file_of_a_release_before_a_change_keeps_the_old_answer(arm, tmp_path):
    path = exported(Function(lambda _, x: x.to(torch.float8_e4m3fn)), X, tmp_path / "m.pt2")
    version = f'"{torch.__version__}"'.encode()
    arm.open(models.edited(path, tmp_path / "old.pt2", lambda _, text: text.replace(version, b'"2.12.1"')))
    assert np.isnan(arm.run(np.full(X.shape, 500, np.float32))).all()


def test_a_norm_in_half_still_updates_its_statistics(arm, tmp_path):
    def step(self, x):
        return F.batch_norm(x, self.mean, self.variance, training=True, momentum=0.5) * 0 + self.mean[0]

    model, x = Function(step), X.half()
    model.mean, model.variance = nn.Buffer(torch.zeros(16).half()), nn.Buffer(torch.ones(16).half())
    arm.open(exported(model, x, tmp_path / "m.pt2"))
    for _ in range(2):
        np.testing.assert_allclose(arm.run(x.numpy()), model(x), atol=2e-3)


@pytest.mark.parametrize(
    ("dtype", "decompose"),
    [(torch.float64, False), (torch.float64, True), (torch.bfloat16, False), (torch.half, False)],
)
def test_the_default_type_is_that_of_the_export(both, tmp_path, dtype, decompose):
    counts = torch.tensor([1, 3, 257, 2049])
    with default_dtype(dtype):
        path = exported(model_of(OF_THE_DEFAULT_TYPE), counts, tmp_path / "m.pt2", decompose)
        for served in both:
            assert differences(served, path, OF_THE_DEFAULT_TYPE, counts) == {}


def test_python_s_numbers_are_operands_in_place_and_out_of_it(both, tmp_path):
    path = exported(model_of(WITH_NUMBERS), X, tmp_path / "m.pt2")
    for served in both:
        assert differences(served, path, WITH_NUMBERS, X) == {}


def test_the_input_is_blamed_only_for_its_own_faults(arm, tmp_path):
    def look_up(_, ids):
        torch._assert_async((ids != 1).all())
        return F.pad(F.embedding(ids, X), [-8, -8, 1, 1])  # PyTorch 2.5 pads to no empty tensor

    arm.open(exported(Function(look_up), torch.tensor([0, 2]), tmp_path / "m.pt2"))
    for arguments, code in [
        ([np.array([0, 2])], "newer_pytorch"),
        ([np.array([0, 3])], "bad_arguments"),
        ([np.array([0, 1])], "bad_arguments"),
        ([np.array([0, 2, 2])], "bad_arguments"),
        (["text"], "bad_arguments"),
    ]:
        with pytest.raises(InputError) as refused:
            arm.run(*arguments)
        assert refused.value.code == code
        assert (f"--torch {torch.__version__.partition('+')[0]}" in str(refused.value)) == (code == "newer_pytorch")


def test_a_result_of_another_type_than_the_file_records_is_refused(arm, tmp_path):
    x, wider = Stored.of(X.half()), Stored.of(X)
    negation, copy = Call("neg.default", {"self": x}), Call("clone.default", {"self": x})
    pairs = [(copy, [x]), (negation, [wider]), (negation, [x])]
    assert [kind for _, _, kind, _ in Trial(lambda: arm, tmp_path).differences(pairs)] == ["refused", "value"]
