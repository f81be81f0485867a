"""Models for torch.export, each with the calls to check. The first call is its example.

As a program, `python exported.py FOLDER [NAME...]` saves them with that Python's PyTorch.
"""

import copy
import importlib
import sys
from collections import OrderedDict, namedtuple
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import nn
from torch.export import Dim
from torch.nn import functional as F
from torch.utils import _pytree as pytree

Pair = namedtuple("Pair", ["low", "high"])
pytree._register_namedtuple(Pair, serialized_type_name="tests.Pair")
CASES = {}


@dataclass
class Case:
    model: nn.Module
    calls: list
    dynamic: object = None
    keywords: dict = field(default_factory=dict)  # the same for every call


class Function(nn.Module):
    def __init__(self, function, *parts, **buffers):
        super().__init__()
        self.function, self.parts = function, nn.ModuleList(parts)
        for name, tensor in buffers.items():
            self.register_buffer(name, tensor, persistent=name != "unsaved")

    def forward(self, x):
        return self.function(self, x, *self.parts)


def case(make):
    CASES[make.__name__] = make
    return make


def randoms(*shapes):
    return [(torch.randn(shape),) for shape in shapes]


@case
def convolutions():
    def forward(_, x, stem, norm, depthwise, head):
        x = F.max_pool2d(norm(stem(x)).relu_(), 2)
        x += F.hardswish(depthwise(x))
        x = torch.cat([F.interpolate(x, scale_factor=2), F.interpolate(x, scale_factor=2.0) * 0.5], 1)
        return head(F.adaptive_avg_pool2d(x, 1).flatten(1)).softmax(-1)

    norm = nn.BatchNorm2d(16)
    norm.running_mean.normal_()
    parts = [nn.Conv2d(3, 16, 3, padding=1), norm, nn.Conv2d(16, 16, 3, padding="same", groups=16), nn.Linear(32, 5)]
    return Case(Function(forward, *parts), randoms((2, 3, 12, 14), (3, 3, 12, 14)), [{0: Dim("batch", max=8)}])


@case
def decoder():
    class Decoder(nn.Module):
        def __init__(self):
            super().__init__()
            self.words, self.norm, self.head = nn.Embedding(40, 32), nn.LayerNorm(32), nn.Linear(32, 40, bias=False)
            self.query, self.key, self.value = (nn.Linear(32, 32) for _ in range(3))
            self.head.weight = self.words.weight

        def forward(self, ids):
            x = self.words(ids)
            with torch.no_grad(), torch.autocast("cpu", enabled=False):
                places = torch.arange(ids.shape[1]).float()[:, None].sin()
            x = self.norm(F.dropout(x + places, 0.5, self.training))
            heads = [part(x).view(*ids.shape, 4, 8).transpose(1, 2) for part in (self.query, self.key, self.value)]
            y = F.scaled_dot_product_attention(*heads, is_causal=True)
            return self.head(F.gelu(x + y.transpose(1, 2).reshape(x.shape)))

    calls = [(torch.randint(40, shape),) for shape in [(2, 7), (1, 1), (3, 16)]]
    return Case(Decoder(), calls, [{0: Dim("batch"), 1: Dim("length", max=16)}])


@case
def sound():
    return Case(nn.Sequential(nn.Conv1d(1, 16, 10, 5), nn.GroupNorm(4, 16), nn.GELU()), randoms((2, 1, 90)))


@case
def recurrent():
    return Case(Function(lambda _, x, lstm: lstm(x), nn.LSTM(8, 16, 2, batch_first=True)), randoms((2, 3, 8)))


@case
def nested():
    class Nested(nn.Module):
        def forward(self, batch, pair, rows, *, scale, mode, nothing):
            total = batch["left"] - 2 * batch["right"][0] + batch["right"][1] + pair.low * pair.high - rows[1]
            ordered = OrderedDict(first=rows[0] + 1, none=nothing, mode=mode)
            return {"total": total * scale, "pair": Pair(total.min(), total.max()), "rest": [ordered, (3, 0.5, True)]}

    def call():
        x = torch.randn(7, 3)
        return {"left": x[0], "right": (x[1], x[2])}, Pair(x[3], x[4]), [x[5], x[6]]

    return Case(Nested(), [call(), call()], keywords={"mode": "sum", "scale": torch.tensor(3.0), "nothing": None})


@case
def sizes():
    class Sizes(nn.Module):
        def forward(self, x, longer, twice, count):
            n = x.shape[0]
            folded = twice.view(n, 2).sum(1) + longer[1:] + x / n + x * (n**0.5) + (-n) % 3 + (-n) // 2
            return folded, x.new_ones(count + torch.sym_min(n, 4)), n * 2, x.new_ones(torch.sym_max(n // 2, 2)).sum()

    n = Dim("n", min=4, max=50)
    calls = [(torch.randn(n), torch.randn(n + 1), torch.randn(2 * n), count) for n, count in [(6, 5), (11, 8), (4, 3)]]
    return Case(Sizes(), calls, [{0: n}, {0: n + 1}, {0: 2 * n}, Dim.DYNAMIC])


@case
def data_dependent():
    def forward(_, x):
        count = (x > 0).sum().item()
        torch._check(count >= 0)
        torch._check(count <= 5)
        return x[x > 0], x.nonzero(), torch.zeros(count), x * x.max().item()

    return Case(Function(forward), [(torch.tensor([1.0, -2, 3, 0, -1, 0]),), (-torch.ones(6),)])


@case
def stream():
    def forward(self, x, layer):
        self.total.mul_(0.5).add_(layer(x))
        self.steps += 1
        self.unsaved[:, 1:] = self.unsaved[:, :-1].clone()
        self.unsaved[:, 0] = x[:, 0]
        return self.total, self.steps * 1, self.unsaved + torch.tensor([1.0, 2, 3])

    buffers = {"total": torch.randn(2, 16), "steps": torch.tensor(0), "unsaved": torch.zeros(2, 3)}
    return Case(Function(forward, nn.Linear(16, 16), **buffers), randoms(*[(2, 16)] * 3))


@case
def weights():
    def forward(self, x):
        x.mul_(2)
        return x @ self.turned + self.tail, self.half_.float(), self.brain * 2, self.flags, self.empty, self.wide

    whole = torch.randn(5, 4)
    buffers = {"whole": whole, "turned": whole[:4].t(), "tail": whole[4], "half_": whole.half(), "flags": whole > 0}
    buffers |= {"brain": whole.bfloat16(), "empty": torch.zeros(0, 3), "wide": torch.randn(3).expand(2, 3)}
    return Case(Function(forward, **buffers), randoms((3, 4), (3, 4)))


@case
def arguments():
    def forward(_, x):
        whole = (x * 10).long()
        return (
            *(whole + 1, whole * 0.5, 2 - whole, whole // 3, whole % 4, 2 ** whole.abs().clamp(max=5), whole / 2),
            *((x > 0) & True, (x > 0) + True, x.half().mul(0.1), x.clamp(min=-float("inf"), max=1), x * 1e300),
            *(torch.where(x > 0, x, float("nan")), x.masked_fill(x < 0, torch.finfo(x.dtype).min), x * (1 + 2j)),
            *(x[:, torch.tensor([2, 0])], x[..., None][1:], x.to(torch.float64), *x.topk(2), x.split([1, 3], 1)),
            *(torch.einsum("ij,kj->ik", x, x), torch.div(whole, 3, rounding_mode="trunc"), x.sum(dtype=torch.float64)),
            *(torch.full((2,), 7), torch.ones_like(x, dtype=torch.bool), x.t().contiguous(), x.unbind(0), x.var(1)),
            *(F.pad(x[None], (1, 2), "reflect"), torch.linalg.vector_norm(x, 1), x.type_as(whole), x.std(correction=0)),
            *((x > 0) * 1, whole / 1, whole + 0.0, torch.full((2,), True)),
        )

    return Case(Function(forward), randoms((3, 4), (3, 4)))


@case
def spectrum():
    def forward(self, x, norm):
        return norm(torch.stft(x, 16, window=self.window, return_complex=True).abs().transpose(1, 2))

    return Case(Function(forward, nn.RMSNorm(9), window=torch.hann_window(16)), randoms((2, 80)))


@case
def branches():
    def forward(_, x, first, second):
        def positive(x):
            return torch.cond(x.max() > 2, lambda x: first(x), lambda x: x.cos(), (x,)), x * 2

        y, z = torch.cond(x.sum() > 0, positive, lambda x: (second(x), x - 1), (x,))
        return torch.cond(x.shape[0] > 2, lambda y: y + z, lambda y: y - z, (y,))

    calls = [(torch.ones(3, 8),), (torch.full((2, 8), 3.0),), (-torch.rand(4, 8),)]
    return Case(Function(forward, nn.Linear(8, 8), nn.Linear(8, 8)), calls, [{0: Dim("rows")}])


@case
def loop():
    def forward(_, x, layer):
        def body(steps, x):
            return steps + 1, x * 1.5 + layer(x).abs()

        return torch._higher_order_ops.while_loop(lambda _, x: x.sum() < 100, body, (torch.tensor(0), x))

    return Case(Function(forward, nn.Linear(8, 8)), [(torch.rand(2, 8),), (torch.full((2, 8), 50.0),)])


@case
def mapped():
    def forward(_, x):
        return torch._higher_order_ops.map(lambda row, other: (row * other, row.sum()), x, x[0] + 1)

    return Case(Function(forward), randoms((3, 4), (5, 4)), [{0: Dim("rows")}])


@case
def scanned():
    def forward(_, x, layer):
        def step(state, row):
            state = (layer(state) + row).tanh()
            return state, state * 2

        return torch._higher_order_ops.scan(step, torch.zeros(8), x, reverse=True)

    return Case(Function(forward, nn.Linear(8, 8).requires_grad_(False)), randoms((3, 8), (5, 8)), [{0: Dim("rows")}])


@case
def cumulative():
    def forward(_, x):
        if not torch.compiler.is_exporting():
            return x.cumprod(1)
        return torch._higher_order_ops.associative_scan(lambda a, b: a * b, x, 1)

    return Case(Function(forward), randoms((2, 5)))


@case
def inverse():
    return Case(Function(lambda _, x: torch.linalg.inv(x + 4 * torch.eye(3))), randoms((3, 3)))


@case
def quantised():
    def forward(self, x, layer):
        ops, limits = torch.ops.quantized_decomposed, (-128, 127, torch.int8)
        weight = ops.quantize_per_channel(layer.weight, self.scales, self.zeros, 0, *limits)
        weight = ops.dequantize_per_channel(weight, self.scales, self.zeros, 0, *limits)
        x = ops.dequantize_per_tensor(ops.quantize_per_tensor(x, 0.02, 3, *limits), 0.02, 3, *limits)
        return F.linear(x, weight), ops.quantize_per_tensor.tensor(x, self.scales[0], self.zeros[1], *limits)

    importlib.import_module("torch.ao.quantization.fx._decomposed")  # defines them
    model = Function(forward, nn.Linear(8, 3), scales=torch.tensor([0.01, 0.02, 0.003]), zeros=torch.arange(3))
    return Case(model, randoms((4, 8)))


@case
def experts():
    def forward(self, x):
        return torch._grouped_mm(x.bfloat16(), self.matrices.transpose(1, 2), self.ends)

    matrices, ends = torch.randint(-3, 4, (3, 16, 16)).bfloat16(), torch.tensor([2, 2, 5], dtype=torch.int32)
    return Case(Function(forward, matrices=matrices, ends=ends), [(torch.randint(-3, 4, (5, 16)).float(),)])


@case
def autocast():
    def forward(_, x, layer):
        with torch.autocast("cpu", torch.bfloat16):
            y = x @ x.t()
        return y, layer(x)

    return Case(Function(forward, nn.Linear(4, 4)), [(torch.arange(12.0).view(3, 4) + 0.01,)])


EXPORTABLE = [name for name in CASES if name != "cumulative"]  # that takes PyTorch 2.16, so its file is stored


def as_arrays(value):
    """As the runner takes and gives it."""
    if isinstance(value, torch.Tensor):
        return (value.float() if value.dtype == torch.bfloat16 else value).detach().numpy().copy()
    if isinstance(value, dict):
        return {key: as_arrays(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(as_arrays, value))
    return value


def seeded(name):
    torch.manual_seed(0)
    made = CASES[name]()
    made.model.eval()
    return made


def calls_of(name):
    """A list of (arguments, keywords, Python's answer)."""
    made = seeded(name)
    with torch.no_grad():
        return [
            tuple(map(as_arrays, (copy.deepcopy(call), made.keywords, made.model(*call, **made.keywords))))
            for call in made.calls
        ]


def export(name, folder, decompose=False):
    made, path = seeded(name), folder / f"{name}{'-decomposed' * decompose}.pt2"
    example = pytree.tree_map_only(torch.Tensor, torch.clone, made.calls[0])
    program = torch.export.export(made.model, example, made.keywords, dynamic_shapes=made.dynamic)
    program = program.run_decompositions() if decompose else program
    for module in program.graph_module.modules():
        for node in module.graph.nodes:
            node.meta.pop("stack_trace", None)  # it names this machine's folders
    torch.export.save(program, path)
    return path


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for each in sys.argv[2:] or CASES:
        for decomposes in (False, True):
            try:
                export(each, Path(sys.argv[1]), decomposes)
            except Exception as error:
                print(f"PyTorch {torch.__version__} cannot export {each}: {str(error)[:200]!r}")
