"""Any BLAS, named by its library file."""

import re
from pathlib import Path

from torchpkg.blas.provider import Blas, BlasRequest, objection_to
from torchpkg.errors import InputError
from torchpkg.system.elf import is_elf, read_elf


def find(path: Path, request: BlasRequest) -> Blas:
    advice = f"Give --blas a shared library for {request.arch} that defines sgemm_."
    if not is_elf(path):
        raise InputError(f"{path} is not a shared library.", advice)
    elf = read_elf(path.resolve())
    if objection := objection_to(elf, request.arch, "a BLAS", "sgemm_"):
        raise InputError(objection, advice)
    root = request.root or path.parent
    return Blas(
        name="custom",
        variant=re.sub(r"[^a-z0-9_]+", "_", path.name.lower().partition(".so")[0]) or None,
        libraries=(elf,),
        root=root,
        folders=(path.parent, root, root / "lib", root / "lib64"),
    )
