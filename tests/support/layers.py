"""One small model for each kind of layer, with the operations that must serve it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import nn
from torch.ao import quantization
from torch.nn import functional as F
from torch.nn.utils import rnn


@dataclass(frozen=True)
class Kind:
    make: Callable[[], nn.Module]
    shapes: list  # of its one input; the first is traced
    served: set  # operations in the report
    left: frozenset = frozenset()  # what libtorch may compute, beside copies and new tensors
    scripted: bool = False


class Function(nn.Module):
    def __init__(self, function, *parts):
        super().__init__()
        self.function, self.parts = function, nn.ModuleList(parts)

    def forward(self, x):
        return self.function(x, *self.parts)


def used_norm(norm):
    for tensor in (norm.running_mean, norm.running_var, norm.weight.data, norm.bias.data):
        tensor.uniform_(0.5, 1.5)
    return norm


def convolutions():
    return nn.Sequential(
        *(nn.Conv2d(3, 24, 3, 2, 1), nn.Hardswish()),
        *(nn.Conv2d(24, 24, 5, 1, 4, 2, groups=24), nn.LeakyReLU(0.1)),
        *(nn.Conv2d(24, 48, 3, 1, 1, groups=24), nn.ELU()),
        *(nn.Conv2d(48, 51, (2, 4), padding="same", groups=3), used_norm(nn.BatchNorm2d(51)), nn.Tanh()),
        *(nn.ZeroPad2d((0, 1, 2, 0)), nn.Conv2d(51, 10, 3, 2), nn.Hardtanh(-0.1, 0.2)),
        *(
            nn.ConvTranspose2d(10, 6, (3, 4), (2, 3), (1, 0), (1, 2)),
            used_norm(nn.BatchNorm2d(6)),
            nn.Mish(),
            nn.ConvTranspose2d(6, 5, 1, 2),
            nn.Sigmoid(),
        ),
    )


def sound():
    return nn.Sequential(
        *(nn.ConstantPad1d((6, 0), 0), nn.Conv1d(5, 20, 4, dilation=2), nn.GELU(), nn.MaxPool1d(2)),
        *(nn.Conv1d(20, 20, 7, 2, 3, groups=20), used_norm(nn.BatchNorm1d(20)), nn.Upsample(scale_factor=3)),
        *(nn.ConvTranspose1d(20, 9, 4, 2, 1), nn.AvgPool1d(3, 2, 1), nn.AdaptiveAvgPool1d(1)),
    )


def pyramid(x, stem, squeeze, excite, norm, inner, head):
    x = stem(x)
    x = x * x.sigmoid()
    x = x * F.hardsigmoid(excite(squeeze(x.mean((2, 3))).relu()))[:, :, None, None]
    near, far = x.chunk(2, 1)
    small = F.max_pool2d(far, 3, 2, 1) + F.avg_pool2d(near, 3, 2, 1, count_include_pad=False)
    x = torch.cat([F.interpolate(small, scale_factor=2), near + F.silu(inner(far)), x], 1)
    x = head(norm(x).relu())
    return F.max_pool2d(x, 3, 2, ceil_mode=True).softmax(1), F.avg_pool2d(x, 3, 2, 1, ceil_mode=True)


def with_pyramid():
    parts = [nn.Conv2d(3, 32, 1), nn.Linear(32, 4), nn.Linear(4, 32), used_norm(nn.BatchNorm2d(64))]
    return Function(pyramid, *parts, nn.Conv2d(16, 16, 3, padding=1), nn.Conv2d(64, 5, 1))


def resized(x, stem):
    x = stem(x)
    larger = F.interpolate(x, scale_factor=3, mode="bilinear")
    return F.interpolate(larger, (11, 7), mode="bilinear", align_corners=True), F.interpolate(
        x, (9, 50), mode="bilinear"
    )


def heads(x, layer):
    return [part.unflatten(2, (4, -1)).transpose(1, 2) for part in layer(x).chunk(3, 2)]


def operator_attention(x, layer):
    q, k, v = heads(x, layer)
    hidden = (x[:, None, :, :1] > -1) & (x[:, None, None, :, 1] > 0)  # hides some rows whole
    return (
        F.scaled_dot_product_attention(q, k, v, is_causal=True),
        F.scaled_dot_product_attention(q, k[:, :2], v[:, :2], hidden, scale=0.4, enable_gqa=True),
        F.scaled_dot_product_attention(q[:, 0], k[:, 0], v[:, 0], x[:, None, :, 2]),
    )


def written_attention(x, layer):
    q, k, v = heads(x, layer)
    added = (q @ k.transpose(-1, -2) / math.sqrt(6) + x[:, None, None, :, 0]).softmax(-1) @ v
    filled = (0.3 * (q @ k.transpose(2, 3))).masked_fill(x[:, None, None, :, 0] > 0, -1e9).softmax(3, torch.float32) @ v
    seen = (k @ q.transpose(2, 3)).softmax(-1)  # weights that are an answer too
    return (
        added,
        filled,
        seen,
        seen @ v[:, :1],
        torch.bmm(torch.bmm(q[:, 0], k[:, 1].transpose(1, 2)).softmax(2), v[:, 2]),
    )


class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.TransformerEncoderLayer(12, 2, 20, batch_first=True)
        self.second = nn.TransformerEncoderLayer(12, 4, 20, activation="gelu", batch_first=True, norm_first=True)
        self.attention = nn.MultiheadAttention(12, 2, batch_first=True)

    def forward(self, x):
        padding = x[:, :, 0] > x[:, :1, 0]
        x = self.second(self.first(x), src_key_padding_mask=padding)
        return self.attention(x, x, x, key_padding_mask=padding, need_weights=False)[0]


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(12, 19, 2, batch_first=True, bidirectional=True, proj_size=7)
        self.gru, self.rnn = nn.GRU(14, 9, 2, bias=False, bidirectional=True), nn.RNN(18, 5)
        self.lstm_cell, self.gru_cell = nn.LSTMCell(5, 6), nn.GRUCell(6, 3, bias=False)

    def forward(self, x):
        x, (hidden, cells) = self.lstm(x)
        x, state = self.gru(x.transpose(0, 1))
        x = self.rnn(x)[0]
        h, c = self.lstm_cell(x[1], self.lstm_cell(x[0]))
        return x, hidden, cells, state, c, self.gru_cell(h)


class Packed(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(12, 10, 2, bidirectional=True)

    def forward(self, x):
        lengths = torch.arange(x.size(1)) * 5 % x.size(0) + 1
        packed, (hidden, cells) = self.lstm(rnn.pack_padded_sequence(x, lengths, enforce_sorted=False))
        return packed.data, hidden, cells


IMAGES, SEQUENCES = [(1, 3, 20, 22), (3, 3, 14, 16)], [(2, 9, 12), (1, 70, 12)]
MASKING = frozenset({"aten::gt", "aten::__and__", "aten::ne", "aten::masked_fill", "aten::masked_fill_"})
ATTENTION = {"packed_linear", "packed_attention"}
KINDS = {
    "convolutions": Kind(convolutions, IMAGES, {"packed_conv", "depthwise_conv"}),
    "sound": Kind(sound, [(1, 5, 40), (2, 5, 17)], {"packed_conv", "depthwise_conv", "max_pool", "upsample"}),
    "pyramid": Kind(
        with_pyramid, IMAGES, {"packed_conv3x3", "batch_norm", "average_pool", "multiply", "concatenate", "softmax"}
    ),
    "resized": Kind(lambda: Function(resized, nn.Conv2d(3, 21, 1)), IMAGES, {"interpolate"}),
    "attention": Kind(lambda: Function(operator_attention, nn.Linear(12, 72)), SEQUENCES, ATTENTION, MASKING),
    "written out": Kind(
        lambda: Function(written_attention, nn.Linear(12, 72)), SEQUENCES, ATTENTION | {"packed_matmul"}, MASKING
    ),
    "encoder": Kind(Encoder, SEQUENCES, ATTENTION | {"layer_norm"}, MASKING),
    # A trace spells the cells out.
    "recurrent": Kind(Recurrent, SEQUENCES, {"lstm", "gru", "rnn"}, frozenset({"aten::sub", "aten::unsafe_chunk"})),
    "scripted recurrent": Kind(Recurrent, SEQUENCES, {"lstm", "gru", "rnn"}, scripted=True),
    "packed sequences": Kind(
        Packed,
        [(6, 4, 12), (9, 7, 12)],
        {"lstm"},
        frozenset(
            f"aten::{name}"
            for name in (
                "arange",
                "mul",
                "add",
                "remainder",
                "sort",
                "index_select",
                "scatter_",
                "_pack_padded_sequence",
            )
        ),
        scripted=True,
    ),
}


def mixed():
    """A convolution, a recurrent layer and a linear layer."""

    def forward(x, first, second, lstm, gru, head):
        x = second(first(x).relu()).flatten(2).transpose(1, 2)[:, ::40]
        return head(gru(lstm(x)[0])[0])

    parts = [nn.Conv2d(3, 24, 3), nn.Conv2d(24, 40, 3, groups=2), nn.LSTM(40, 32, batch_first=True)]
    return Function(forward, *parts, nn.GRU(32, 24, batch_first=True), nn.Linear(24, 20)).eval()


class Quantisable(nn.Module):
    def __init__(self):
        super().__init__()
        self.enter, self.leave, self.sum = (
            quantization.QuantStub(),
            quantization.DeQuantStub(),
            nn.quantized.FloatFunctional(),
        )
        self.stem = nn.Sequential(nn.Conv2d(3, 16, 3, 2, 1), nn.ReLU())
        self.inner = nn.Sequential(nn.Conv2d(16, 16, 3, 1, 1, groups=16), nn.Hardswish(), nn.Conv2d(16, 16, 1))
        self.line, self.head = nn.Conv1d(16, 9, 3), nn.Linear(9, 30)

    def forward(self, x):
        x = self.stem(self.enter(x))
        x = F.max_pool2d(self.sum.add_relu(x, self.inner(x)), 2)
        return self.leave(self.head(self.line(x.flatten(2)).transpose(1, 2)))


def statically_quantised(example):
    model = Quantisable().eval()
    model.qconfig = quantization.get_default_qconfig(torch.backends.quantized.engine)
    prepared = quantization.prepare(quantization.fuse_modules(model, ["stem.0", "stem.1"]))
    prepared(example)
    return quantization.convert(prepared)


def dynamically_quantised(_):
    return quantization.quantize_dynamic(mixed())
