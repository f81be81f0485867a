"""Small models that hold every pattern that the runner rewrites, and a few that it must leave."""

import json
import zipfile

import torch
from torch import nn
from torch.nn import functional as F


class Convolutions(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 32, 5, 2, 2, bias=False), nn.BatchNorm2d(32), nn.ReLU(inplace=True))
        self.first, self.second = nn.Conv2d(32, 32, 3, padding=1), nn.Conv2d(32, 32, 3, padding=1)
        self.shortcut = nn.Conv2d(32, 32, 1)
        self.depthwise = nn.Conv2d(32, 32, 3, padding=1, groups=32)
        self.gate = nn.Conv2d(32, 32, 1)
        self.odd = nn.Conv2d(32, 7, (3, 2), stride=(2, 1), padding=(2, 0), dilation=(1, 2))
        self.up = nn.ConvTranspose2d(7, 7, 2, 2)
        self.head = nn.Linear(28, 5)
        self.stem[1].running_mean.normal_()

    def forward(self, image):
        x = self.stem(image)
        y = self.second(F.silu(self.first(x)))
        y += self.shortcut(x)
        x = F.relu6(self.depthwise(y.relu_()))
        x = self.shortcut(x) + x  # a sum with no activation
        x = self.gate(x.mean((2, 3), keepdim=True)) + x  # a sum that broadcasts
        x = F.adaptive_avg_pool2d(self.up(F.gelu(self.odd(x))), 2)
        return self.head(x.view(x.size(0), -1))  # a view that channels-last would break


class Transformer(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(50, 48)
        self.query, self.key, self.value = nn.Linear(48, 48), nn.Linear(48, 48, bias=False), nn.Linear(48, 48)
        self.columns, self.offsets = nn.Parameter(torch.randn(48, 48) / 7), nn.Parameter(torch.randn(48))
        self.mix, self.norm = nn.Linear(48, 48), nn.LayerNorm(48)
        self.feed = nn.Sequential(nn.Linear(48, 300), nn.GELU(), nn.Linear(300, 21), nn.GELU("tanh"), nn.Dropout(0.5))

    def split(self, x):
        return x.view(x.size(0), x.size(1), 4, 12).transpose(1, 2)

    def forward(self, ids, mask):
        x = self.embedding(ids) @ self.columns
        x = torch.addmm(self.offsets, x.view(-1, 48), self.columns).view_as(x)  # as GPT-2 spells a linear layer
        allowed = mask[:, None, None, :] > 0
        y = F.scaled_dot_product_attention(
            self.split(self.query(x)), self.split(self.key(x)), self.split(self.value(x)), allowed
        )
        return self.feed(self.norm(self.mix(y.transpose(1, 2).reshape(x.shape)) + x))


def image(batch=1, height=28, width=30):
    return (torch.randn(batch, 3, height, width),)


def tokens(batch=1, length=19):
    mask = torch.ones(batch, length, dtype=torch.long)
    mask[0, length // 2 + 1 :] = 0
    return torch.randint(0, 50, (batch, length)), mask


def traced(model, example, path):
    torch.jit.trace(model, example, check_trace=False).save(path)
    return path


def scripted(model, path):
    torch.jit.script(model).save(path)
    return path


def from_source(source, path):
    module = torch.jit.script(type("FromSource", (nn.Module,), {})())  # a class of its own, to define methods on
    module.define(source + "\n")
    module.save(path)
    return path


def edited(source, path, change):
    """A copy of an archive in which `change(name, content)` has had its way with every member."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w") as new:
        for entry in old.infolist():
            new.writestr(entry, change(entry.filename, old.read(entry)))
    return path


def save(model, path, *example, **options):
    torch.export.save(torch.export.export(model, example, **options), path)
    return path


def with_program(source, path, change):
    def edit(name, content):
        if not name.endswith("models/model.json"):
            return content
        program = json.loads(content)
        change(program, program["graph_module"]["graph"]["nodes"])
        return json.dumps(program)

    return edited(source, path, edit)


def arrays(tensors):
    return [tensor.numpy() for tensor in tensors]


def answer(model, example):
    with torch.no_grad():
        return model(*example).numpy()
