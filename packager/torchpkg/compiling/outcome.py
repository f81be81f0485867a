"""Holds what CMake decided against what was asked. PyTorch drops a backend that it cannot find, and goes on."""

import re
from collections.abc import Iterator, Mapping, Sequence

from torchpkg.compiling.options import as_switch
from torchpkg.compiling.recipe import Recipe
from torchpkg.errors import TorchpkgError


def hold_against_request(recipe: Recipe, options: Mapping[str, str], output: Sequence[str]) -> None:
    said = "\n".join(output)
    problems = [*_switches(recipe, options, said), *_macros(recipe), *_unused(recipe, said)]
    if problems:
        raise TorchpkgError(
            "PyTorch was not configured as asked:\n" + "\n".join(f"  {problem}" for problem in problems),
            f"CMake's warnings in {recipe.log} say why. Nothing has been compiled with these settings.",
        )


def _switches(recipe: Recipe, options: Mapping[str, str], said: str) -> Iterator[str]:
    cache = (recipe.folder / "build/CMakeCache.txt").read_text(errors="replace")
    actual = dict(re.findall(r"^([\w.+-]+):[A-Z]+=(.*)$", cache, re.MULTILINE))
    # An option whose condition fails keeps its value in the cache. The summary has the one in effect.
    actual |= dict(re.findall(r"^-- +(\w+) *: (\S+)$", said.partition("** Summary **")[2], re.MULTILINE))
    for name, value in options.items():
        wanted, found = as_switch(value), as_switch(actual.get(name, "OFF"))
        if wanted is not None and found is not None and found != wanted:
            yield f"{name} is {actual.get(name, 'unset')}, not {value}"


def _macros(recipe: Recipe) -> Iterator[str]:
    """What the code is really compiled with."""
    headers = (recipe.folder / top / "aten/src/ATen/Config.h" for top in ("build", "source"))
    text = next((header.read_text(errors="replace") for header in headers if header.exists()), "")
    actual = dict(re.findall(r"^#define (AT_\w+)(?:\(\))? (\d)", text, re.MULTILINE))
    for macro, subject, wanted in (
        ("AT_MKLDNN_ENABLED", "oneDNN", recipe.mkldnn),
        ("AT_MKLDNN_ACL_ENABLED", "The Arm Compute Library", recipe.acl is not None),
        ("AT_BUILD_WITH_BLAS", "BLAS", True),
        ("AT_BUILD_WITH_LAPACK", "LAPACK", True),
        ("AT_PARALLEL_OPENMP", "OpenMP", True),
    ):
        if (actual.get(macro) == "1") != wanted:
            yield f"{subject} is {'off' if wanted else 'on'}: ATen/Config.h has {macro} {actual.get(macro, 'unset')}"


def _unused(recipe: Recipe, said: str) -> Iterator[str]:
    unused = said.partition("variables were not used by the project")[2].split()
    yield from (f"-D {name} is nothing that this PyTorch reads" for name, _ in recipe.defines if name in unused)
