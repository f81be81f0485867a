"""What trimming reads: object files, generated registrations, Ninja's commands and the user's options."""

import re
from pathlib import Path

import numpy as np
import pytest
from elftools.elf.elffile import ELFFile
from hypothesis import given
from hypothesis import strategies as st

from support.commands import ROOT, run
from torchpkg import InputError
from torchpkg.system.object_file import ObjectFile
from torchpkg.trimming.graph import Graph, GraphBuilder
from torchpkg.trimming.kernels import Kernel, kernels_of
from torchpkg.trimming.models import inputs_by_model
from torchpkg.trimming.parts import INSERTED
from torchpkg.trimming.wanted import known_operators


def assembled(path, text):
    run("g++", "-c", "-xassembler", "-", "-o", path, input=text)
    return path


def defining(name, *targets, kind="globl"):
    return f'.section .data.{name},"aw"\n.{kind} {name}\n{name}: .quad {", ".join([*targets, "0"])}\n'


def reached_from(graph, name):
    reached = graph.nothing()
    graph.spread(reached, [graph.symbols[name]])
    return {symbol for symbol, node in graph.symbols.items() if reached[node]}


def graph_of(*paths):
    builder = GraphBuilder()
    for path in paths:
        builder.add(path.name, ObjectFile(path), None)
    return builder.finish()


def test_a_strong_definition_counts_and_else_the_first_weak_one(tmp_path):
    first = defining("root", "a", "b") + defining("a", "w", kind="weak") + defining("b", "x", kind="weak")
    second = defining("a", "y") + defining("b", "z", kind="weak") + "".join(map(defining, "wxyz"))
    graph = graph_of(assembled(tmp_path / "1.o", first), assembled(tmp_path / "2.o", second))
    assert reached_from(graph, "root") == {"root", "a", "b", "x", "y"}


def test_a_file_may_have_more_sections_than_its_header_can_count(tmp_path):
    text = "".join(defining(f"s{n}", f"s{n + 7000}") for n in range(70_000))
    assert reached_from(graph_of(assembled(tmp_path / "many.o", text)), "s3") == {
        f"s{n}" for n in range(3, 70_000, 7000)
    }


@pytest.fixture(scope="module")
def small_object(tmp_path_factory):
    return assembled(tmp_path_factory.mktemp("object") / "small.o", defining("a", "b") + defining("b", "elsewhere"))


@given(st.data())
def test_a_spoilt_header_is_read_or_refused(small_object, data):
    content, spoilt = bytearray(small_object.read_bytes()), small_object.with_name("spoilt.o")
    content[data.draw(st.integers(0, 63))] = data.draw(st.integers(0, 255))
    spoilt.write_bytes(content[: data.draw(st.sampled_from([0, 40, len(content) - 1, len(content)]))])
    try:
        sections = ObjectFile(spoilt).sections
    except InputError:
        return
    with spoilt.open("rb") as file:
        assert len(sections) == (int.from_bytes(content[60:62], "little") or ELFFile(file).num_sections())


@given(st.lists(st.sets(st.integers(0, 11)), min_size=12, max_size=12), st.sets(st.integers(0, 11)))
def test_spreading_reaches_what_a_plain_search_does(targets, roots):
    starts = np.cumsum([0, *map(len, targets)]).astype(np.int32)
    graph = Graph([], {}, [], starts.tobytes(), np.array([n for each in targets for n in each], np.int32).tobytes())
    reached, expected = graph.nothing(), set(roots)
    graph.spread(reached, roots)
    for _ in targets:
        expected = expected.union(*(targets[node] for node in expected))
    assert set(np.flatnonzero(reached)) == expected


def entry_points(function):
    inner = (
        f"IXadL_ZN2at12_GLOBAL__N_112_GLOBAL__N_1{len(function)}{function}ERKNS_6TensorEEEE4callEPNS_14OperatorKernelE"
    )
    return f"_ZN3c104impl31make_boxed_from_unboxed_functor{inner}", f"_ZN3c104impl28wrap_kernel_functor_unboxed_{inner}"


@given(
    st.lists(st.from_regex(r"[a-z_][a-z0-9_]{0,12}", fullmatch=True), unique=True, max_size=6),
    st.sampled_from([" ", "\n", "\r\n    "]),
    st.sampled_from(["", "ADInplaceOrView::"]),
)
def test_each_registration_finds_its_own_entry_points(names, space, scope):
    statements = "".join(f'm.impl("{name}.out",{space}TORCH_FN({scope}{name}));\n' for name in names)
    source = f"// TORCH_LIBRARY_IMPL(other, CUDA, m)\nTORCH_LIBRARY_IMPL(aten, CPU, m) {{\n{statements}}}"
    symbols = [symbol + part for name in names for symbol in entry_points(name) for part in ("", ".cold")]
    assert kernels_of(source, symbols) == [Kernel(f"aten::{name}.out", "CPU", *entry_points(name)) for name in names]
    assert kernels_of(source + 'm.impl("x", torch::CppFunction::makeFallthrough());', symbols) is None
    assert not names or kernels_of(source, symbols[1:]) is None


def test_inputs_go_to_the_model_that_they_name():
    a, b = Path("one/m.pt"), Path("two/n.pt2")
    given = ["./one/m.pt=1x3", "n.pt2=ids=x=1.npy", "m.pt=2"]
    assert inputs_by_model([a, b], given) == {a: ["1x3", "2"], b: ["ids=x=1.npy"]}
    assert inputs_by_model([a], ["ids=1x3"]) == {a: ["ids=1x3"]}
    for models, unclear in (([a, b], "1x3"), ([a, Path("two/m.pt")], "m.pt=1x3")):
        with pytest.raises(InputError, match="which model"):
            inputs_by_model(models, [unclear])


def test_an_operator_to_keep_may_be_spelled_as_python_does_and_a_wrong_one_is_corrected(tmp_path):
    (tmp_path / "library").write_bytes(b"\0aten::topk\0quantized::add(Tensor a)\0")
    spellings = ["topk", "aten::topk.values", "aten.topk", "torch.ops.aten.topk.default", "torch.ops.quantized.add"]
    assert known_operators(spellings, tmp_path / "library") == ["aten::topk", "quantized::add"]
    with pytest.raises(InputError, match="Perhaps it is aten::topk"):
        known_operators(["top_k"], tmp_path / "library")


def test_every_operator_that_the_runner_names_by_a_number_is_kept():
    text = "".join(path.read_text() for path in (ROOT / "cpp").rglob("*.cpp"))
    of_the_interpreter = {
        f"aten::{name}" for name in ("Bool", "Float", "Int", "__getitem__", "__not__", "append", "device")
    }
    assert set(re.findall(r"c10::(aten::\w+)", text)) - of_the_interpreter <= INSERTED
