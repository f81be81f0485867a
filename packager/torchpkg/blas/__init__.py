"""BLAS providers. Each module finds one provider's files; `link` puts them under libtorch."""

from pathlib import Path

from torchpkg.blas import armpl, blis, file, kml, openblas
from torchpkg.blas.provider import Blas, BlasRequest
from torchpkg.errors import InputError

PROVIDERS = {"openblas": openblas.find, "kml": kml.find, "blis": blis.find, "armpl": armpl.find}


def find_blas(name: str | None, request: BlasRequest) -> Blas | None:
    """The libraries to link, or None for the BLAS that PyTorch came with."""
    provider = (name or "openblas").lower()
    if request.variant and provider != "kml":
        raise InputError("--blas-variant chooses among KML's builds.", "Add --blas kml, or leave it out.")
    if provider == "openblas" and request.root is None:
        return None
    if provider in PROVIDERS:
        return PROVIDERS[provider](request)
    path = Path(name or "").expanduser()
    if not path.is_file():
        raise InputError(
            f"--blas {name} is neither a provider nor a library file.",
            f"Choose {', '.join(PROVIDERS)} or a .so file. Give a folder with --blas-root.",
        )
    return file.find(path.absolute(), request)
