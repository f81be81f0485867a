"""--load-library: the official libraries out of their wheels, and a user's own."""

import sys
import zipfile

import numpy as np
import pytest
import torch

from support import models
from support.commands import DIGIT, run
from support.exported import Function
from support.libraries import defining, make_library, other_arch
from support.served import Served
from torchpkg import InputError, Runner

TOY = """#include <ATen/core/Tensor.h>
#include <torch/library.h>
using Numbers = std::vector<int64_t>;
TORCH_LIBRARY(toy, m) {
  m.def("triple", [](const at::Tensor& x) { return x.mul(3); });
  m.def("bump(Tensor(a!) x, float by) -> ()", [](at::Tensor x, double by) { x.add_(by); });
  m.def("mix(Tensor x, Tensor? y, bool[] flags, float[] reals, str[] words, SymInt[] sizes) -> Tensor[]",
        [](const at::Tensor& x, const std::optional<at::Tensor>& y, c10::List<bool> flags, std::vector<double> reals,
           std::vector<std::string> words, c10::SymIntArrayRef sizes) {
          return std::vector<at::Tensor>{x.add(flags.get(1) + reals[1] + words[0].size() + sizes[1].expect_int()), *y};
        });
}"""


@pytest.fixture(scope="module")
def toy(native_sdk, tmp_path_factory):
    manifest = native_sdk.manifest
    flags = [
        f"-std=c++{manifest.cxx_standard}",
        f"-D_GLIBCXX_USE_CXX11_ABI={int(manifest.cxx11_abi)}",
        f"-I{native_sdk.path}/include",
    ]
    path = tmp_path_factory.mktemp("toy") / "libtoy.so"
    return make_library(path, TOY, needs=[native_sdk.path / "lib/libtorch_cpu.so"], flags=flags)


def calling(operator, arguments, folder):
    """A script that calls an operator which this process lacks."""
    plain = models.from_source(f"def forward(self, {arguments}):\n  return torch.neg(x)", folder / "neg.pt")
    return models.edited(plain, folder / "m.pt", lambda _, text: text.replace(b"torch.neg(x)", operator.encode()))


def test_a_custom_operator_is_named_and_then_loaded(torchrun, toy, tmp_path):
    model = calling("ops.toy.triple(x)", "x", tmp_path)
    error = torchrun(model, "--input=2:int64", status=2)["error"]
    assert "toy::triple" in error["cause"] and "--load-library" in error["next_step"]
    assert torchrun(model, "--input=2:int64", "--load-library", toy)["outputs"][0]["values"] == [3, 3]


@pytest.mark.parametrize("decompose", [False, True])
def test_an_exported_model_passes_lists_of_every_kind_and_lets_it_write(native_sdk, toy, tmp_path, decompose):
    def forward(_, x):
        y = x * 2
        for part in (y, y[1:], y[::2]):
            torch.ops.toy.bump(part, 0.5)
        return torch.ops.toy.mix(x, y, [False, True], [0.0, 0.25], ["four"], [0, x.shape[0]])

    with torch.library._scoped_library("toy", "DEF") as twin:  # Python needs only their shapes
        twin.define("bump(Tensor(a!) x, float by) -> ()")
        twin.define("mix(Tensor x, Tensor? y, bool[] flags, float[] reals, str[] words, SymInt[] sizes) -> Tensor[]")
        twin.impl("bump", lambda x, by: None, "CompositeExplicitAutograd")
        twin.impl("mix", lambda x, y, *_: [x.clone(), y.clone()], "CompositeExplicitAutograd")
        program = torch.export.export(Function(forward), (torch.ones(6),), dynamic_shapes=[(torch.export.Dim.AUTO,)])
        torch.export.save(program.run_decompositions() if decompose else program, tmp_path / "m.pt2")
    answer = Runner(tmp_path / "m.pt2", native_sdk, libraries=[toy]).run(np.ones(4, np.float32))
    assert [each.tolist() for each in answer] == [[10.25] * 4, [3, 3, 3.5, 3]]


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """The releases that go with 2.5.1, by the command in docs/models.md."""
    folder = tmp_path_factory.mktemp("wheels")
    wanted = ["--platform=manylinux2014_aarch64", "--python-version=3.11", "torchvision==0.20.1", "torchaudio==2.5.1"]
    run(sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", folder, *wanted)
    for wheel in folder.glob("*.whl"):
        zipfile.ZipFile(wheel).extractall(folder)
    return folder


def test_torchvision_s_and_torchaudio_s_own_libraries_on_arm64(arm_sdk, wheels, tmp_path):
    served = Served(arm_sdk)
    nms = calling("ops.torchvision.nms(x, scores, 0.5)", "x, scores", tmp_path)
    with pytest.raises(InputError, match=r"--load-library torchvision/_C\.so"):
        served.open(nms)
    served.open(nms, **{"load-library": wheels / "torchvision/_C.so"})
    boxes = np.float32([[0, 0, 10, 10], [1, 1, 10, 10], [20, 20, 30, 30]])
    assert served.run(boxes, np.float32([0.5, 0.9, 0.7])).tolist() == [1, 2]

    def hiding_nms(_, x, conv):
        boxes = conv(x).reshape(-1, 4)
        return torch.dist(boxes, boxes[:, 0], 0.5)

    traced = models.traced(
        Function(hiding_nms, torch.nn.Conv2d(8, 16, 3)).eval(), torch.randn(1, 8, 3, 3), tmp_path / "t.pt"
    )
    served.open(
        models.edited(traced, tmp_path / "m.pt", lambda _, text: text.replace(b"torch.dist(", b"ops.torchvision.nms("))
    )
    assert "packed-conv" in served.request("run")["optimization"]["applied"]

    filtering = calling("ops.torchaudio._lfilter(x, a, b)", "x, a, b", tmp_path)
    served.open(filtering, **{"load-library": wheels / "torchaudio/lib/libtorchaudio.so"})
    impulse = np.float32([[[1, 0, 0]]])
    assert served.run(impulse, np.float32([[1, -0.5]]), np.float32([[1, 0]])).tolist() == [[[1, 0.5, 0.25]]]
    with pytest.raises(InputError, match="It needs Python"):
        served.open(filtering, **{"load-library": wheels / "torchvision/image.so"})


@pytest.mark.parametrize(
    ("needed", "source", "arch", "expected"),
    [
        ("libtorch_cuda.so", "", None, "CUDA build"),
        (None, "void gone(); auto kept = gone;", None, "another PyTorch"),
        (None, "", other_arch(), f"is for {other_arch()}"),
    ],
)
def test_a_library_that_cannot_load_gets_its_cause(torchrun, tmp_path, needed, source, arch, expected):
    needs = [make_library(tmp_path / "elsewhere" / needed)] if needed else []
    library = make_library(tmp_path / "libops.so", source, needs=needs, arch=arch)
    error = torchrun(DIGIT / "digit.pt", "--load-library", library, status=2)["error"]
    assert expected in error["cause"] + error["next_step"]


def test_the_stand_in_for_python_s_bindings_stays_out_of_python(native_sdk, tmp_path):
    needs = [make_library(tmp_path / "elsewhere/libtorch_python.so"), native_sdk.path / "lib/libtorch.so"]
    library = make_library(tmp_path / "libops.so", defining("f"), needs=needs)
    script = "import sys, torchpkg; torchpkg.Runner(sys.argv[1], sys.argv[2], libraries=sys.argv[3:]); import torch"
    run(sys.executable, "-c", script, DIGIT / "digit.pt", native_sdk, library)
