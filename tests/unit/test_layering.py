"""Each layer uses only those below it."""

import re

import pytest

from support.commands import ROOT

CPP_LAYERS = [
    {"base"},
    {"kernels", "reader", "client"},
    {"plan"},
    {"session"},
    {"lowering", "runtime"},
    {"api"},
    {"cli", "library", "python"},
]
WITH_LIBTORCH = {"lowering", "api", "library"}
PYTHON_LAYERS = {"errors": 0, "system": 1, "reporting": 1, "sdk": 2, "cli": 4}
FEATURES = 3


def sources(folder, *suffixes):
    found = [path for path in (ROOT / folder).rglob("*") if path.suffix in suffixes]
    assert found
    return found


def included(path):
    return re.findall(r'^#include ([<"].*)[>"]', path.read_text(), re.MULTILINE)


@pytest.mark.parametrize("folder", sorted(set().union(*CPP_LAYERS)))
def test_the_runner(folder):
    level = next(number for number, layer in enumerate(CPP_LAYERS) if folder in layer)
    allowed = {folder, "torchpkg"}.union(*CPP_LAYERS[:level])
    for path in sources(f"cpp/{folder}", ".cpp", ".h"):
        own = {name[1:].partition("/")[0] for name in included(path) if name.startswith('"') and "/" in name}
        assert own <= allowed, path
        if folder not in WITH_LIBTORCH:
            assert not [name for name in included(path) if name.startswith(("<ATen", "<c10", "<caffe2", "<torch/"))], (
                path
            )


def test_code_for_one_instruction_set_shares_no_template_with_the_rest():
    for path in sources("cpp/kernels/isa", ".cpp", ".h"):
        others = {name for name in included(path) if not name.startswith('"kernels/isa/')}
        allowed = {"<arm_neon.h", "<arm_sve.h", "<immintrin.h", '"kernels/strips.h', '"kernels/group_strips.h'}
        assert others <= allowed, path


def test_python():
    package = ROOT / "packager/torchpkg"
    for path in sources(package, ".py"):
        part = path.relative_to(package).parts[0].removesuffix(".py")
        if part in ("__init__", "__main__"):
            continue
        for used in re.findall(r"^\s*from torchpkg\.(\w+)", path.read_text(), re.MULTILINE):
            assert PYTHON_LAYERS.get(used, FEATURES) <= PYTHON_LAYERS.get(part, FEATURES), (path, used)
