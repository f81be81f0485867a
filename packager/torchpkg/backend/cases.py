"""What a backend is held against the CPU on. A case is a TorchScript function's body, and its arguments."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

_TYPES = ("float32", "float64", "float16", "int64", "int32", "int16", "int8", "uint8", "bool", "complex64")
_CPU = 'torch.device("cpu")'

# Unless it says otherwise, a body sees the float32 tensors a and b (6x8), m (8x5) and image (2x4x9x9).
_OPERATORS = {
    "add": "a + b",
    "add with alpha": "torch.add(a, b, alpha=-2.5)",
    "add in place": "a.add_(b)",
    "add into out": "torch.add(a, b, out=torch.empty([0], device=a.device))",
    "add broadcast": "a + b[0]",
    "add a number": "a + 2",
    "add, many elements": "a.repeat([37, 29]) + b.repeat([37, 29])",
    "a chain of adds": "a + b + a + b",
    "sub": "a - b",
    "mul": "a * b",
    "div": "a / (b.abs() + 1)",
    "mm": "a.mm(m)",
    "mm, odd sizes": "a.repeat([11, 9])[1:, 1:].mm(m.repeat([9, 7])[1:])",
    "addmm": "torch.addmm(m[0], a, m)",
    "addmm, scaled": "torch.addmm(m[0], a, m, beta=0.5, alpha=2.0)",
    "linear": "torch.linear(a, b, a[:, 0])",
    "bmm": "torch.bmm(a.view(2, 3, 8), b.view(2, 8, 3))",
    "relu": "a.relu()",
    "gelu": "torch.gelu(a)",
    "sigmoid": "a.sigmoid()",
    "tanh": "a.tanh()",
    "exp": "a.exp()",
    "softmax": "a.softmax(1)",
    "layer_norm": "torch.layer_norm(a, [8], b[0], b[1])",
    "batch_norm": "torch.batch_norm(image, a[0, :4], a[1, :4], a[2, :4], a[3, :4].abs() + 1, False, 0.1, 1e-5, False)",
    "sum": "a.sum([1])",
    "mean": "a.mean()",
    "argmax": "a.argmax(1)",
    "topk": "a.topk(3)",
    "where": "torch.where(a > b, a, b)",
    "cat": "torch.cat([a, b], 1)",
    "embedding": "torch.embedding(a, b.argmax(0))",
    "index": "a[a > 0]",
    "index_put_": "a.index_put_([b.argmax(0)[:1]], b[0]), a",
    "conv2d": "torch.conv2d(image, image[:, :, :3, :3], a[0, :2], [1, 1], [1, 1])",
    "conv2d, strided and grouped": "torch.conv2d(image, image[:, :2, :3, :3], None, [2, 2], [0, 0], [1, 1], 2)",
    "conv_transpose2d": "torch.conv_transpose2d(image, image.transpose(0, 1)[:, :, :2, :2])",
    "max_pool2d": "torch.max_pool2d(image, [2, 2])",
    "avg_pool2d": "torch.avg_pool2d(image, [3, 3])",
    "attention": "torch.scaled_dot_product_attention(image, image, image)",
    "zeros and arange": "torch.zeros([8], device=a.device) + torch.arange(8.0, device=a.device)",
    "item": "float(a[2, 3].item())",
}
_STRIDES = {
    "add, transposed": "a.t() + b.t()",
    "add, one transposed": "a[:, :6].t() + b[:, :6]",
    "add, every other column": "a[:, ::2] + b[:, 1::2]",
    "add, at an offset": "a[3:] + b[1:4]",
    "add, expanded": "a[:1].expand([6, 8]) + b",
    "mm, transposed": "a.mm(b.t()), a.t().mm(b)",
    "mm, sliced": "a[1::2, 2:].mm(m[2:, ::2])",
    "channels last": "image.permute(0, 2, 3, 1).contiguous() + 1",
}
_VIEWS = {
    "view": "a.view(4, 12), a.reshape(-1)",
    "a write through a view": "a.view(-1).add_(b.view(-1)), a",
    "a write through a row": "a[2].add_(b[3]), a",
    "a write through a column": "a[:, 3].add_(b[:, 4]), a",
    "a write through a transpose": "a.t()[1:3].fill_(7), a",
    "as_strided": "a.as_strided([3, 4], [5, 2], 1)",
    "unfold": "a.unfold(1, 3, 2)",
    "diagonal": "a.diagonal()",
    "complex views": "torch.view_as_real(torch.view_as_complex(a.view(6, 4, 2)) * 2)",
    "conjugate": "torch.view_as_complex(a.view(6, 4, 2)).conj().clone()",
    "resize_ keeps the content": "a.clone().resize_([100])[:48]",
    "set_": "torch.empty([0], device=a.device).set_(a[1:]).add_(b[1:]), a",
}
_EMPTY = {
    "empty add": "a[:0] + b[:0]",
    "empty rows in mm": "a[:0].mm(m)",
    "empty depth in mm": "a[:, :0].mm(m[:0])",
    "empty sum": "a[:0].sum()",
    "empty cat": "torch.cat([a[:0], b])",
    "empty copy": f"torch.empty([0, 3], device=a.device).to({_CPU})",
    "no dimensions": "a[0, 0] + b[0, 0]",
}
_COPIES = {
    "there and back": "a",
    "on the device": "a.clone(), b.copy_(a)",
    "to the host, strided": f"a.t()[::2].to({_CPU})",
    "to the device, strided": f"a.to({_CPU}).t()[::2].to(a.device)",
    "into a slice": f"a[1:5:2, 2:6].copy_(b[:2, :4].to({_CPU})), a",
    "into a slice of the host": f"torch.zeros([6, 16], device={_CPU})[:, ::2].copy_(a)",
    "broadcast": f"a.copy_(b[0].to({_CPU}))",
    "converting": f"a.to({_CPU}, 7), a.to({_CPU}).to(a.device, 7)",  # 7 is float64
    "after a launch": f"(a + b).to({_CPU})",
    "large": f"a.to({_CPU}).repeat([200, 170]).to(a.device)",
}


@dataclass(frozen=True)
class Case:
    group: str
    name: str
    script: str
    arguments: tuple[NDArray[Any], ...]


def _case(group: str, name: str, result: str, **arguments: NDArray[Any]) -> Case:
    script = f"def forward(self, {', '.join(arguments)}):\n  return {result}\n"
    return Case(group, name, script, tuple(arguments.values()))


def cases() -> Iterator[Case]:
    random = np.random.default_rng(0)
    shapes = {"a": (6, 8), "b": (6, 8), "m": (8, 5), "image": (2, 4, 9, 9)}
    floats = {name: random.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    groups = {"copies": _COPIES, "operators": _OPERATORS, "strides": _STRIDES, "views": _VIEWS, "empty": _EMPTY}
    for group, bodies in groups.items():
        yield from (_case(group, name, result, **floats) for name, result in bodies.items())
    for dtype in _TYPES:
        # Small whole numbers are exact in every type.
        a, b = (random.integers(0, 2 if dtype == "bool" else 4, (5, 5)).astype(dtype) for _ in range(2))
        yield _case("types", f"copy {dtype}", "a, a.t().contiguous()", a=a)
        yield _case("types", f"add {dtype}", "a + b", a=a, b=b)
        if dtype != "bool":
            yield _case("types", f"mm {dtype}", "a.mm(b)", a=a, b=b)
    yield _case("types", "add bfloat16", "a.to(15) + b.to(15)", a=floats["a"], b=floats["b"])  # 15 is bfloat16
    yield _case("types", "add float32 to int64", "a + b.long()", a=floats["a"], b=floats["b"])
