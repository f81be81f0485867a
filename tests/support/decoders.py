"""Small decoders, spelled as transformers and hand-written models spell theirs."""

import math
from dataclasses import dataclass

import torch
from torch import nn
from torch.nn import functional

VOCABULARY, WIDTH, HEADS, KEY_HEADS, FEATURES, LAYERS = 150, 96, 6, 2, 16, 2


@dataclass(frozen=True)
class Style:
    cache: str = "buffers"  # or "passed", of a fixed length, or "growing"
    write: str = "index_copy_"  # or "index_copy", for one that is passed, or "assign"
    attention: str = "operator"  # or "added" or "filled", for the mask of one that is written out
    window: int = 0
    cap: float = 0  # of the scores
    counts: bool = False  # its own positions
    like_gpt2: bool = False
    capacity: int = 160


class RmsNorm(nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(1 + torch.randn(WIDTH) / 4)

    def forward(self, x):
        wide = x.to(torch.float32)
        return self.weight * (wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)).to(x.dtype)


def turned(x, cosines, sines):
    return x * cosines + torch.cat((-x[..., FEATURES // 2 :], x[..., : FEATURES // 2]), -1) * sines


def repeated(x):
    length = x.shape[2]
    return x[:, :, None].expand(1, KEY_HEADS, HEADS // KEY_HEADS, length, FEATURES).reshape(1, HEADS, length, FEATURES)


class Layer(nn.Module):
    def __init__(self, style):
        super().__init__()
        self.style = style
        self.first, self.second = (nn.LayerNorm(WIDTH) if style.like_gpt2 else RmsNorm() for _ in range(2))
        self.query, self.key, self.value = (nn.Linear(WIDTH, n * FEATURES) for n in (HEADS, KEY_HEADS, KEY_HEADS))
        self.out, self.down = nn.Linear(WIDTH, WIDTH, bias=False), nn.Linear(130, WIDTH, bias=False)
        self.gate, self.up = (nn.Linear(WIDTH, 130, bias=False) for _ in range(2))

    def stored(self, cache, positions, new):
        if self.style.cache == "growing":
            return torch.cat((cache, new), 2)
        if self.style.write == "assign":
            cache[:, :, positions] = new
            return cache
        return getattr(cache, self.style.write)(2, positions, new)

    def attend(self, query, key, value, visible):
        if self.style.attention == "operator":
            return functional.scaled_dot_product_attention(query, key, value, visible)
        scores = query @ key.transpose(2, 3) * FEATURES**-0.5
        if self.style.cap:
            scores = torch.tanh(scores / self.style.cap) * self.style.cap
        if self.style.attention == "filled":
            return scores.masked_fill(~visible, -math.inf).softmax(-1) @ value
        mask = torch.where(visible, 0.0, torch.finfo(torch.float32).min)
        return (scores + mask).softmax(-1, dtype=torch.float32).to(query.dtype) @ value

    def feed_forward(self, x):
        if not self.style.like_gpt2:
            return functional.silu(self.gate(x)) * self.up(x)
        x = self.up(x)
        return 0.5 * x * (1.0 + torch.tanh(math.sqrt(2.0 / math.pi) * (x + 0.044715 * torch.pow(x, 3.0))))

    def forward(self, x, positions, angles, visible, keys, values):
        normed = self.first(x)
        query, key, value = (
            each(normed).view(1, x.shape[1], -1, FEATURES).transpose(1, 2)
            for each in (self.query, self.key, self.value)
        )
        query, key = turned(query, *angles), turned(key, *angles)
        keys, values = self.stored(keys, positions, key), self.stored(values, positions, value)
        mixed = self.attend(query, repeated(keys), repeated(values), visible)
        x = x + self.out(mixed.transpose(1, 2).reshape(1, x.shape[1], -1))
        return x + self.down(self.feed_forward(self.second(x))), [keys, values]


class Decoder(nn.Module):
    def __init__(self, style):
        super().__init__()
        torch.manual_seed(0)
        self.style, self.embedding, self.norm = style, nn.Embedding(VOCABULARY, WIDTH), RmsNorm()
        self.layers = nn.ModuleList(Layer(style) for _ in range(LAYERS))
        self.head = nn.Linear(WIDTH, VOCABULARY, bias=False)
        self.embedding.weight = self.head.weight
        self.register_buffer("frequencies", 100.0 ** -torch.linspace(0, 1, FEATURES // 2))
        self.register_buffer("length", torch.tensor(0))
        for number, cache in enumerate(empty_caches(style) if style.cache == "buffers" else ()):
            self.register_buffer(f"cache_{number}", cache)

    def forward(self, input_ids, cache_position=None, caches=None):
        positions, given = cache_position, caches
        if self.style.counts:
            positions = torch.arange(input_ids.shape[1]) + self.length
            self.length.add_(input_ids.shape[1])
        caches = given or [getattr(self, f"cache_{number}") for number in range(2 * LAYERS)]
        x = self.embedding(input_ids)
        phases = positions[:, None].float() * self.frequencies.float()
        phases = torch.cat((phases, phases), -1)
        angles = phases.cos().to(x.dtype), phases.sin().to(x.dtype)
        keys = torch.arange(caches[0].shape[2] + (input_ids.shape[1] if self.style.cache == "growing" else 0))
        visible = keys <= positions[:, None]
        if self.style.window:
            visible = visible & (keys > positions[:, None] - self.style.window)
        updated = []
        for number, layer in enumerate(self.layers):
            x, own = layer(x, positions, angles, visible[None, None], *caches[2 * number : 2 * number + 2])
            updated += own
        logits = self.head(self.norm(x))
        return (logits, updated) if given else logits


def empty_caches(style):
    length = 2 if style.cache == "growing" else style.capacity
    return [torch.zeros(1, KEY_HEADS, length, FEATURES) for _ in range(2 * LAYERS)]


def exported(style, dtype=torch.float32, is_dynamic=True):
    count, auto = 3 if is_dynamic else 1, torch.export.Dim.DYNAMIC
    arguments, shapes = [torch.arange(count)[None]], [{1: auto}]
    if not style.counts:
        arguments, shapes = [*arguments, torch.arange(count)], [*shapes, {0: auto}]
    if style.cache != "buffers":
        arguments.append(empty_caches(style))
        shapes.append([{2: auto} if style.cache == "growing" else None] * (2 * LAYERS))
    with torch.no_grad():
        model = Decoder(style).to(dtype).eval()
        return torch.export.export(model, tuple(arguments), dynamic_shapes=shapes if is_dynamic else None)


def conversation(call, style, lengths=(5, 1, 1, 130, 1, 2)):
    """The logits of each of these calls in turn, all joined. `call` takes tensors, and gives tensors or arrays."""
    caches, logits = empty_caches(style), []
    start = 2 if style.cache == "growing" else 0
    for length in lengths:
        positions = torch.arange(start, start := start + length)
        arguments = [(positions[None] * 37 + 11) % VOCABULARY, positions, caches]
        answer = call(*arguments[: 1 if style.counts else 2 if style.cache == "buffers" else 3])
        answer, caches = (answer, None) if style.cache == "buffers" else answer
        logits.append(torch.as_tensor(answer))
    return torch.cat(logits, 1).detach().float().numpy()
