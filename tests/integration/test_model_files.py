"""Files that cannot run get their real cause, and a cure that works."""

import json
import shutil
import tarfile
import zipfile

import pytest
import torch
from torch import nn
from torch.nn import functional as F

from support import models
from support.commands import DIGIT, run
from torchpkg import InputError
from torchpkg.runner.answers import agreement

MODEL = DIGIT / "digit.pt"


def replacing(suffix, old, new):
    return lambda path: models.edited(
        MODEL, path, lambda name, text: text.replace(old, new) if name.endswith(suffix) else text
    )


def flipping(source, member):
    def make(path):
        with zipfile.ZipFile(source) as archive:
            entry = max(
                (each for each in archive.infolist() if member in each.filename), key=lambda each: each.file_size
            )
        content = bytearray(source.read_bytes())
        header = entry.header_offset
        start = header + 30 + sum(int.from_bytes(content[at : at + 2], "little") for at in (header + 26, header + 28))
        content[start + entry.compress_size // 2] ^= 1
        path.write_bytes(content)

    return make


def save_package(path):
    with torch.package.PackageExporter(path) as exporter:
        exporter.save_pickle("model", "model.pkl", {})


def save_tar(path):
    with tarfile.open(path, "w") as archive:
        archive.add(MODEL, "digit.pt")


def save_first_layout(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("old/version", "1")
        archive.writestr("old/model.json", "{}")


# torch.jit.optimize_for_inference of a convolution. Only on some CPUs does that step add what cannot be loaded.
OPTIMISED = DIGIT.parent.parent / "tests/data/optimised-for-inference.pt"
EXPORTED = DIGIT.parent.parent / "tests/data/exported/2.9.1/decoder.pt2"
BAD_MODELS = {
    "checkpoint": ("not_a_model", "checkpoint from torch.save", lambda p: torch.save(nn.Linear(2, 2).state_dict(), p)),
    "old checkpoint": ("not_a_model", "checkpoint", lambda p: torch.save({}, p, _use_new_zipfile_serialization=False)),
    "onnx": ("not_a_model", "ONNX", lambda p: shutil.copy(DIGIT / "digit.onnx", p)),
    "package": ("not_a_model", "torch.package", save_package),
    "flatbuffer": (
        "not_a_model",
        "flatbuffer",
        lambda p: torch.jit.save_jit_module_to_flatbuffer(torch.jit.load(MODEL), str(p)),
    ),
    "executorch": ("not_a_model", "ExecuTorch", lambda p: p.write_bytes(b"\x1c\0\0\0ET12" + bytes(30))),
    "library": ("not_a_model", "aoti_compile_and_package", lambda p: shutil.copy("/bin/true", p)),
    "tar": ("not_a_model", "tar archive", save_tar),
    "lfs": ("not_a_model", "git lfs pull", lambda p: p.write_text("version https://git-lfs.github.com/spec/v1\n")),
    "other zip": ("not_a_model", "not TorchScript", lambda p: shutil.copy(DIGIT / "held_out.npz", p)),
    "folder": ("not_a_model", "folder", lambda p: p.mkdir()),
    "absent": ("bad_input", "No such file", lambda p: None),
    "empty": ("damaged_model", "is empty", lambda p: p.touch()),
    "cut": ("damaged_model", "cut short", lambda p: p.write_bytes(MODEL.read_bytes()[:20000])),
    "weights": ("damaged_model", "checksum of data/", flipping(MODEL, "/data/")),
    "pickle": ("damaged_model", "checksum of data.pkl", flipping(MODEL, "/data.pkl")),
    "code": ("damaged_model", "code/", flipping(MODEL, "/code/")),
    "exported weights": ("damaged_model", "checksum of data/weights", flipping(EXPORTED, "/weight_")),
    "exported graph": ("damaged_model", "checksum of models", flipping(EXPORTED, "model.json")),
    "first layout": ("unsupported_model", "TorchScript from PyTorch 1.1", save_first_layout),
    "optimised": ("unsupported_model", "optimize_for_inference", lambda p: shutil.copy(OPTIMISED, p)),
    "edited": ("unsupported_model", "cannot load", replacing("data.pkl", b"Sequential", b"Sequentia1")),
    "newer format": ("newer_pytorch", "newer PyTorch", replacing("version", b"3", b"99")),
    "newer operator": (
        "newer_pytorch",
        "aten::future, which PyTorch",
        replacing(".py", b"torch.relu(", b"torch.future("),
    ),
    "newer argument": (
        "newer_pytorch",
        "aten::relu with arguments",
        replacing(".py", b"torch.relu(", b"torch.relu(1, 2, "),
    ),
}


@pytest.mark.parametrize(("code", "expected", "make"), BAD_MODELS.values(), ids=BAD_MODELS)
def test_a_bad_model_file_gets_a_few_lines(native_sdk, tmp_path, code, expected, make):
    make(tmp_path / "model.pt")
    finished = run(native_sdk.path / "bin/torchrun-cpp", tmp_path / "model.pt", "--bench", "--json", status=2)
    assert expected in finished.stderr and len(finished.stderr.splitlines()) <= 3
    assert json.loads(finished.stdout)["error"]["code"] == code


def test_the_cure_for_a_checkpoint_works_as_printed(torchrun):
    model = nn.Linear(2, 2)
    torch.save(model, "model.pt")
    advice = torchrun("model.pt", status=2)["error"]["next_step"].partition(": ")[2]
    exec(advice, {"torch": torch, "model": model, "example": torch.ones(1, 2)})
    assert torchrun("model.pt2")["outputs"][0]["shape"] == [1, 2]


def test_other_things_that_torchscript_s_savers_write_run(torchrun):
    model = torch.jit.load(MODEL)
    model._save_for_lite_interpreter("lite.ptl")
    torch.jit.save(torch.jit.trace(torch.neg, torch.ones(3)), "function.pt")
    assert torchrun("lite.ptl", "--input=1x1x8x8")["outputs"] == torchrun(MODEL)["outputs"]
    assert torchrun("function.pt", "--input=3")["outputs"][0]["shape"] == [3]


def test_scripts_that_name_newer_operators_load_on_the_default_sdk(arm, tmp_path):
    class Newer(nn.Module):
        def forward(self, x, mode: str):
            spectrum = torch.stft(x, 64, window=torch.hann_window(64), return_complex=True).abs()
            return F.interpolate(spectrum[None], scale_factor=2.0, mode=mode, antialias=True)

    served, x = arm, torch.randn(1, 400)
    served.open(models.scripted(Newer(), tmp_path / "m.pt"))
    assert agreement(served.run(x.numpy(), "bilinear"), models.answer(Newer(), (x, "bilinear"))).agrees
    if hasattr(torch.ops.aten, "_upsample_lanczos2d_aa"):
        with pytest.raises(InputError, match=r"_upsample_lanczos2d_aa.*\n.*--torch 2\.12") as refused:
            served.run(x.numpy(), "lanczos")
        assert refused.value.code == "newer_pytorch"


def with_long_json(path, start, repeated, megabytes):
    """An exported program whose JSON is that long, and takes a thousandth of that in the file."""
    small = models.save(nn.ReLU(), path.with_name("small.pt2"), torch.ones(2))
    with zipfile.ZipFile(small) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            with new.open(name, "w") as member:
                is_program = name.endswith("models/model.json")
                member.write(start if is_program else old.read(name))
                for _ in range(megabytes * is_program):
                    member.write(repeated * ((1 << 20) // len(repeated)))
    return path


@pytest.mark.parametrize(
    ("start", "repeated", "megabytes", "cause"),
    [
        (
            b'{"nodes": [',
            b'{"target": "torch.ops.aten.relu.default", "inputs": [[], [], [], [], []]},',
            90,
            "1,000,000",
        ),
        (b"", b"[", 200, "nested more than 64 deep"),
        (b"[", b"{},", 60, "not enough memory"),
        (b"", b" ", 1025, "larger than 1 GiB"),
    ],
    ids=["operators", "nesting", "values", "size"],
)
def test_a_limit_is_enforced_before_its_memory_is_spent(native_sdk, tmp_path, start, repeated, megabytes, cause):
    path = with_long_json(tmp_path / "m.pt2", start, repeated, megabytes)
    command = [native_sdk.path / "bin/torchrun-cpp", path, "--threads=1"]
    assert cause in run("prlimit", f"--as={1200 << 20}", *command, status=2).stderr
