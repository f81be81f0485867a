"""The conditions that export recorded on a model's inputs, and the example that it kept, however they are passed."""

import io
import zipfile
from collections import OrderedDict
from dataclasses import dataclass

import numpy as np
import pytest
import torch
from torch import nn
from torch.export import Dim
from torch.utils import _pytree as pytree

from support import models
from support.commands import run
from support.exported import Pair
from torchpkg import InputError


@dataclass
class Batch:
    first: torch.Tensor
    absent: None
    second: torch.Tensor


class Opaque:
    """Its tensors are flattened in another order than they are pickled in."""

    def __init__(self, first, second):
        self.second, self.first = second, first


torch.export.register_dataclass(Batch, serialized_type_name="tests.Batch")
pytree.register_pytree_node(
    Opaque,
    lambda own: ([own.first, own.second], None),
    lambda parts, _: Opaque(*parts),
    serialized_type_name="tests.Opaque",
    flatten_with_keys_fn=lambda own: ([(pytree.GetAttrKey(n), getattr(own, n)) for n in ("first", "second")], None),
)


def module(forward):
    return type("Model", (nn.Module,), {"forward": forward})()


def branch(a, b):
    return a.sum() + (b if b.shape[0] % 3 == 0 else -b)


def as_one(pack):
    return lambda a, b: ((pack(a, b),), {})


def positional(a, b):
    return (a, b), {}


# The model, how two tensors are passed to it, and how the runner takes them if that differs.
WAYS = {
    "plain": (lambda _, a, b: branch(a, b), positional, None),
    "*args": (lambda _, *rest: branch(*rest), positional, None),
    "keywords": (lambda _, *, a, b: branch(a, b), lambda a, b: ((), {"b": b, "a": a}), None),
    "named tuple": (lambda _, p: branch(p.low, p.high), as_one(Pair), None),
    "dataclass": (
        lambda _, p: branch(p.first, p.second),
        as_one(lambda a, b: Batch(a, None, b)),
        as_one(lambda a, b: {"first": a, "second": b}),
    ),
    "class": (lambda _, p: branch(p.first, p.second), as_one(Opaque), as_one(lambda a, b: (a, b))),
    "odd keys": (lambda _, d: branch(d["a b"], d["it's]"][0]), as_one(lambda a, b: {"a b": a, "it's]": [b]}), None),
    "whole keys": (lambda _, d: branch(d[5], d[3]), as_one(lambda a, b: OrderedDict({5: a, 3: b})), None),
}


def export(way, path, a, b, strict=False):
    forward, passed, _ = WAYS[way]
    arguments, keywords = passed(a, b)
    shapes = torch.export.ShapesCollection()
    shapes[a], shapes[b] = {0: Dim.AUTO}, {0: Dim.AUTO}
    program = torch.export.export(module(forward), arguments, keywords, dynamic_shapes=shapes, strict=strict)
    torch.export.save(program, path)
    return path


def ones(*lengths):
    return [np.ones(length, np.float32) for length in lengths]


@pytest.mark.parametrize(("way", "strict"), [*((way, False) for way in WAYS), ("named tuple", True)])
def test_a_guard_holds_and_the_example_is_read_however_tensors_are_passed(native, arm, tmp_path, way, strict):
    a, b = torch.randn(4), torch.randn(6)
    path, passed = export(way, tmp_path / "m.pt2", a, b, strict), WAYS[way][2] or WAYS[way][1]
    for served in (native, arm):
        served.open(path)
        np.testing.assert_allclose(served.answer_to_example(), branch(a, b), atol=1e-6)
        arguments, keywords = passed(*ones(5, 9))
        assert served.run(*arguments, **keywords).tolist() == [6] * 9
        arguments, keywords = passed(*ones(6, 8))
        with pytest.raises(InputError, match=r"only for .*shape\[0\] % 3\) == 0\.\n"):
            served.run(*arguments, **keywords)


@pytest.mark.parametrize(
    ("condition", "same", "other"),
    [
        (lambda n: n & (n - 1) == 0, 16, 12),
        (lambda n: (n | 1) == 9, 9, 10),
        (lambda n: (1 << n) > 200, 60, 7),
        (lambda n: n * 1e-7 < 1e-6, 9, 11),
    ],
)
def test_a_guard_has_pythons_meaning(served, tmp_path, condition, same, other):
    model = module(lambda _, x: x if condition(x.shape[0]) else -x)
    served.open(models.save(model, tmp_path / "m.pt2", torch.ones(8), dynamic_shapes=[[Dim.AUTO]]))
    assert served.run(*ones(same)).min() == 1
    with pytest.raises(InputError, match="was exported") as refused:
        served.run(*ones(other))
    assert "cannot evaluate" not in refused.value.cause


@pytest.mark.parametrize(
    ("guard", "a_may_vary"),
    [
        ("is_prime(L['b'].size()[0] + 1)", True),
        ("L['b']._base.size()[0] > 2", True),
        ("1 // (L['b'].size()[0] - 9) != 0", True),
        ("L['c'].size()[0] > 2", False),
    ],
)
def test_a_guard_that_cannot_be_evaluated_refuses_the_calls_that_depend_on_it(served, tmp_path, guard, a_may_vary):
    path = export("plain", tmp_path / "whole.pt2", torch.ones(4), torch.ones(6))
    served.open(models.with_program(path, tmp_path / "m.pt2", lambda program, _: program.update(guards_code=[guard])))
    assert served.run(*ones(7 if a_may_vary else 4, 6)).shape == (6,)
    with pytest.raises(InputError, match=r"cannot evaluate\. So .\.shape\[0\] must be as in the example"):
        served.run(*(ones(4, 9) if a_may_vary else ones(7, 6)))
    assert served.request("describe")["warnings"] == []


def test_a_guard_may_name_a_keyword_as_an_item_of_kwargs(served, tmp_path):
    path = export("keywords", tmp_path / "whole.pt2", torch.ones(4), torch.ones(6))
    guards = ["L['kwargs']['b'].size()[0] != 7"]
    served.open(models.with_program(path, tmp_path / "m.pt2", lambda program, _: program.update(guards_code=guards)))
    a, b = ones(7, 8)
    assert served.run(a=a, b=b).shape == (8,)
    with pytest.raises(InputError, match=r"only for b.shape\[0\] != 7\.\n"):
        served.run(a=b, b=a)


def test_an_example_that_cannot_be_read_is_not_replaced_in_silence(served, tmp_path):
    served.open(export("class", tmp_path / "m.pt2", torch.ones(6), torch.zeros(6)))
    assert [warning["code"] for warning in served.request("run")["warnings"]] == ["random_inputs"]
    assert served.request("run", seed=1)["warnings"] == []


def test_an_example_from_a_gpu_that_is_a_view_and_has_attributes_loads_in_silence(native_sdk, arm, tmp_path):
    def on_gpu(name, content):
        if "sample_inputs" in name:
            return models.edited(io.BytesIO(content), io.BytesIO(), on_gpu).getvalue()
        return content.replace(b"X\x03\0\0\0cpu", b"X\x06\0\0\0cuda:0") if name.endswith("data.pkl") else content

    x, weight = torch.randn(9, 4)[3:].t(), nn.Parameter(torch.randn(4, 1))
    x.note = "an attribute"
    path = models.save(module(lambda _, x, weight: x * weight), tmp_path / "cpu.pt2", x, weight)
    path = models.edited(path, tmp_path / "gpu.pt2", on_gpu)
    assert b"cuda:0" in b"".join(zipfile.ZipFile(path).read(name) for name in zipfile.ZipFile(path).namelist())
    np.save(tmp_path / "y.npy", (x * weight).detach())
    assert run(native_sdk.path / "bin/torchrun-cpp", path, "--expect", tmp_path / "y.npy").stderr == ""
    arm.open(path)
    np.testing.assert_array_equal(arm.answer_to_example(), (x * weight).detach())
