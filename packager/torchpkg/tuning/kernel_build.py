"""Compiles a kernel's variants: against the SDK, or by the user's script. The user's folder is not written to."""

import codecs
import os
import re
from collections.abc import Sequence
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.sdk.consumer_files import abi_definition
from torchpkg.sdk.folder import PRIVATE_LIBRARIES, Sdk
from torchpkg.sdk.headers import THIRD_PARTY
from torchpkg.sdk.launch import consumer_toolchain
from torchpkg.sdk.linkage import OPENMP
from torchpkg.system import process
from torchpkg.system.cache import is_offline
from torchpkg.system.process import TimedOut
from torchpkg.system.progress import step
from torchpkg.system.toolchain import build_environment
from torchpkg.system.user_files import decode_source, encode_source
from torchpkg.tuning.search import TrialFailure

_COMPILE_SECONDS = 600
_FLAGS = ("-O3", "-DNDEBUG", "-fopenmp", "-fPIC", "-ffp-contract=fast")
# The #include <...> lines at the top, before anything that could change their meaning.
_LEADING = re.compile(r"(?:\s|//[^\r\n]*|#[ \t]*include[ \t]*<[^>\r\n]+>)*", re.ASCII)


class KernelBuilder:
    def __init__(self, source: Path, sdk: Sdk, script: Path | None, flags: Sequence[str], shared: bool, folder: Path):
        self._source, self._sdk, self._script, self._shared, self._folder = source, sdk, script, shared, folder
        self._user_flags = list(flags)
        self._header: list[str | Path] = []
        self._cxx = None if script else consumer_toolchain(sdk, offline=is_offline()).cxx

    def precompile_headers(self, content: bytes) -> None:
        """libtorch's headers take most of a variant's compile, and are the same for all."""
        leading = _LEADING.match(decode_source(content))
        if self._cxx is None or not leading or not re.search(r"<(ATen|c10|torch)/", leading[0]):
            return
        header = self._folder / "leading.h"
        header.write_bytes(encode_source(leading[0] + "\n"))
        with step("Precompiling libtorch's headers"):
            command = [self._cxx, *self._compile_flags(), "-x", "c++-header", header, "-o", f"{header}.gch"]
            if process.run(command, check=False, env=build_environment()).status == 0:
                self._header = ["-include", header]

    def build(self, content: bytes, folder: Path) -> Path:
        folder.mkdir(exist_ok=True)
        source, output = folder / self._source.name, folder / ("variant.so" if self._shared else "variant")
        source.write_bytes(content)
        if self._cxx:
            environment = build_environment()
            command = [self._cxx, *self._header, source, "-o", output, *self._compile_flags(), *self._link_flags()]
        else:
            # The copy must still find the headers that are beside the original.
            headers = os.pathsep.join(filter(None, [str(self._source.parent), os.environ.get("CPATH")]))
            environment = {**os.environ, "CPATH": headers, "TORCHPKG_SDK": str(self._sdk.path)}
            command = [*_interpreter(self._script or Path()), self._script or "", source, output]
        try:
            finished = process.run(command, check=False, env=environment, timeout=_COMPILE_SECONDS)
        except TimedOut as error:
            raise TrialFailure("uncompilable", f"it did not compile in {_COMPILE_SECONDS} s") from error
        if finished.status != 0 or not output.is_file():
            lines = (finished.stderr + finished.stdout).replace(f"{folder}/", "").splitlines()
            silent = f"the build {finished.ending}, and wrote no output"
            raise TrialFailure("uncompilable", next((line for line in lines if "error" in line), silent)[:400])
        return output

    def _compile_flags(self) -> list[str | Path]:
        manifest, include = self._sdk.manifest, self._sdk.path / "include"
        native = "-mcpu=native" if manifest.arch.machine == "aarch64" else "-march=native"
        own_cpu = any(flag.startswith(("-march=", "-mcpu=")) for flag in self._user_flags)
        return [
            *_FLAGS,
            *([] if own_cpu else [native]),
            f"-std=c++{manifest.cxx_standard}",
            *(f"-D{each}" for each in (abi_definition(manifest.cxx11_abi), *manifest.compile_definitions)),
            *("-iquote", self._source.parent, "-isystem", include, "-isystem", include / "torch/csrc/api/include"),
            *("-idirafter", self._sdk.path / THIRD_PARTY),
            *self._user_flags,
        ]

    def _link_flags(self) -> list[str | Path]:
        lib = self._sdk.path / "lib"
        run_path = ["-Xlinker", "-rpath", "-Xlinker", f"{lib}:{self._sdk.path / PRIVATE_LIBRARIES}"]
        libraries = [f"-L{lib}", "-Wl,--as-needed,--allow-shlib-undefined", "-ltorch_cpu", "-lc10", f"-l:{OPENMP}"]
        return [*(["-shared"] if self._shared else []), *libraries, *run_path]


def _interpreter(script: Path) -> list[str]:
    """msKL gives every script to bash. One that names another interpreter gets that."""
    with script.open("rb") as file:
        start = file.read(4096)
    first = os.fsdecode(start.partition(b"\n")[0])
    if b"\r" in start or codecs.BOM_UTF8 in start:  # bash would take either as part of a command
        raise InputError(f"{script} has Windows line ends or a byte-order mark.", "Save it with LF, and without one.")
    return first[2:].split(maxsplit=1) if first.startswith("#!") else ["bash"]
