"""Trimming, on a small library of operators that the real dispatcher runs. test_trim_libtorch.py trims libtorch."""

import importlib.util
import json
import sys
from pathlib import Path

import pytest

from support.commands import ROOT, SCRIPTS, run
from support.libraries import defining, make_library
from torchpkg.system.arch import host_arch
from torchpkg.system.elf import read_elf
from torchpkg.system.files import hash_files
from torchpkg.system.toolchain import system_toolchain
from torchpkg.trimming.choose import Wanted, choose
from torchpkg.trimming.commands import read_commands
from torchpkg.trimming.libraries import replace_libtorch
from torchpkg.trimming.parts import Part
from torchpkg.trimming.relink import Relinker

SPARSE = Part(name="sparse tensors", operator="aten::to_sparse", keys="^Sparse")
TRAINING = Part(
    name="training", files=r"(training|greeting)\.", refused_keys=("PrivateUse3",), false_functions="small_train"
)
COMMAND = "torchpkg bundle app --trim-to '模型 \"a\"??/.pt'"
CALLER = """
import ctypes, json, sys, torch
torch.ops.load_library(sys.argv[1])
small, library, x, answers = torch.ops.small, ctypes.CDLL(sys.argv[1]), torch.tensor([2.0]), []
for call in sys.argv[2:]:
    try:
        answers.append(eval(call))
    except Exception as error:
        answers.append(str(error))
print(json.dumps(answers))
"""


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder, torch = (
        tmp_path_factory.mktemp("small") / "编译 here",
        Path(importlib.util.find_spec("torch").origin).parent,
    )
    run(SCRIPTS / "cmake", "-GNinja", "-S", ROOT / "tests/programs/trimmed", "-B", folder, f"-DTORCH={torch}")
    run(SCRIPTS / "ninja", "-C", folder)
    return folder


@pytest.fixture(scope="module")
def relinker(build):
    before = hash_files(build)
    yield Relinker(read_commands(build, "libsmall.so"), system_toolchain(host_arch()), build.with_name("kept"))
    assert hash_files(build) == before


def trim(relinker, folder, operators=(), symbols=(), without=(SPARSE, TRAINING)):
    folder.mkdir(exist_ok=True)
    wanted = Wanted(operators=frozenset(operators), symbols=frozenset(symbols), without=without)
    relinker.link(choose(relinker.graph, wanted), COMMAND, folder / "libsmall.so")
    return folder / "libsmall.so"


def answers(library, *calls):
    return json.loads(run(sys.executable, "-c", CALLER, library, *calls).stdout.splitlines()[-1])


def test_it_keeps_what_an_operator_calls_and_names_what_it_lacks(relinker, build, tmp_path):
    library = trim(relinker, tmp_path, ["small::outer"], ["small_train"])
    calls = ["small.outer(x).item()", "small.outer(x, 3).item()", "library.small_train() & 255"]
    calls += ["small.inner.other(x)", "small.greet()", "small.outer(x.to_sparse()).item()"]
    nested, overload, trains, other, without_tensors, sparse = answers(library, *calls)
    assert (nested, overload, trains) == (-19, 6, 0)
    assert "lacks small::inner.\n" in other and f"`{COMMAND} --keep small::inner -o DIR`" in other
    assert "--keep small::greet" in without_tensors
    assert "lacks small::outer for SparseCPU" in sparse and "--keep aten::to_sparse" in sparse
    for text in (b"the code of inner.other", b"training is registered"):
        assert text in (build / "libsmall.so").read_bytes() and text not in library.read_bytes()
    assert read_elf(library).exports == {"small_train"}


def test_a_programs_import_keeps_its_operator_and_code_that_is_kept_finds_its_variables_set_up(relinker, tmp_path):
    library = trim(relinker, tmp_path, ["small::greet"], ["small_call_innermost", "not_of_this_library"])
    call = "ctypes.CFUNCTYPE(ctypes.c_double)(('small_call_innermost', library))()"
    imported, greeting, outer = answers(library, call, "small.greet()", "small.outer(x)")
    assert (imported, greeting) == (-4, "set up as the library loads") and "--keep small::outer" in outer
    assert b"training is registered" not in library.read_bytes()


def test_a_symbol_that_is_only_shared_or_idle_keeps_no_operator(relinker):
    name, nothing = frozenset({"small_call_innermost"}), frozenset()
    used, shared, idle = (
        choose(relinker.graph, Wanted(**{"operators": nothing, "symbols": nothing, "without": (), field: name}))
        for field in ("symbols", "shared", "idle")
    )
    assert (used.exports, shared.exports, idle.exports) == ([*name], [], [*name])
    assert shared.kernels == idle.kernels != used.kernels
    everything = frozenset(relinker.graph.symbols)
    both = choose(relinker.graph, Wanted(operators=nothing, symbols=name, shared=everything, without=()))
    assert name < set(both.exports) < everything and both.kernels == used.kernels


def test_a_part_that_is_asked_for_stays(relinker, tmp_path):
    library = trim(relinker, tmp_path, ["small::outer"], ["small_train"], without=())
    assert answers(library, "small.outer(x.to_sparse()).item()", "library.small_train()") == [2, 1]
    assert b"training is registered" in library.read_bytes()


def test_the_new_library_still_finds_the_sdks_own_libstdcxx(build, tmp_path):
    whole = make_library(tmp_path / "lib/libtorch_cpu.so", flags=["-Wl,-rpath,$ORIGIN/torchpkg:$ORIGIN"])
    linked = make_library(tmp_path / "work/libtorch_cpu.so", defining("relinked"))
    replace_libtorch(read_elf(whole), linked, [], read_commands(build, "libsmall.so"), system_toolchain(host_arch()))
    assert "relinked" in read_elf(whole).exports and read_elf(whole).run_paths == ("$ORIGIN/torchpkg", "$ORIGIN")


def test_another_trim_reuses_the_work_unless_that_is_damaged(relinker, build, tmp_path):
    kept, first = build.with_name("kept"), trim(relinker, tmp_path / "first", ["small::outer"]).read_bytes()
    made_at = (kept / "register.o").stat().st_mtime_ns
    for folder in ("reused", "mended"):
        again = Relinker(read_commands(build, "libsmall.so"), system_toolchain(host_arch()), kept)
        assert trim(again, tmp_path / folder, ["small::outer"]).read_bytes() == first
        assert ((kept / "register.o").stat().st_mtime_ns == made_at) == (folder == "reused")
        (kept / "graph").write_bytes(b"cut")
