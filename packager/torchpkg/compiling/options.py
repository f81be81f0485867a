"""The CMake options that a recipe gives PyTorch."""

import re
from collections.abc import Iterable

from torchpkg.compiling.recipe import Recipe, wheel_has_cxx11_abi
from torchpkg.errors import InputError
from torchpkg.system.distros import parse_version

# CPU inference from C++ needs none of these.
_OFF = (
    *("BUILD_PYTHON", "BUILD_TEST", "BUILD_FUNCTORCH", "HAVE_SOVERSION", "USE_CUDA", "USE_ROCM", "USE_XPU"),
    *("USE_DISTRIBUTED", "USE_FBGEMM", "USE_NNPACK", "USE_XNNPACK", "USE_KINETO", "USE_ITT", "USE_MAGMA"),
    *("USE_NUMA", "USE_NUMPY", "USE_VALGRIND", "USE_COLORIZE_OUTPUT"),
    "USE_CCACHE",  # it comes in as the launcher
)
_RESERVED = {
    "USE_MKLDNN": "Use --mkldnn or --no-mkldnn.",
    "USE_MKLDNN_ACL": "Use --acl DIR.",
    "USE_NATIVE_ARCH": "Use --cpu native.",
    "GLIBCXX_USE_CXX11_ABI": "Use --cxx11-abi or --no-cxx11-abi.",
    "(BLAS|LAPACK)(_.*)?": "Use --blas: the BLAS is chosen after the compile.",
    "CMAKE_(C|CXX)_COMPILER|CMAKE_TOOLCHAIN_FILE": "Use --compiler and --toolchain.",
    "CMAKE_(C|CXX)_COMPILER_LAUNCHER": "Use --launcher.",
    "CMAKE_INSTALL_PREFIX": "Use -o DIR.",
    "BUILD_(SHARED_LIBS|PYTHON)|HAVE_SOVERSION|USE_(CUDA|ROCM|XPU|OPENMP)|CMAKE_PROJECT_.+_INCLUDE": (
        "An SDK is shared libraries for the CPU, with OpenMP and without Python. Leave it out."
    ),
}
# Set on the command line, they would replace the CPU's and the linker's flags. They are added to those.
FLAG_VARIABLES = ("CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS", "CMAKE_EXE_LINKER_FLAGS", "CMAKE_SHARED_LINKER_FLAGS")


def parse_defines(defines: Iterable[str]) -> tuple[tuple[str, str], ...]:
    parsed = {}
    for define in defines:
        match = re.fullmatch(r"([A-Za-z_][A-Za-z0-9_.+-]*)(?::[A-Z]+)?=([^\0\n\r]*)", define)
        if match is None:
            raise InputError(f"-D {define!r} is not NAME=VALUE.", "Write it as in -D USE_XNNPACK=ON.")
        for pattern, advice in _RESERVED.items():
            if re.fullmatch(pattern, match[1]):
                raise InputError(f"-D {match[1]} is set by torchpkg.", advice)
        parsed[match[1]] = match[2]
    return tuple(sorted(parsed.items()))


def as_switch(value: str) -> bool | None:
    """What CMake makes of a value that is one of its boolean constants."""
    if value.upper() in ("ON", "1", "TRUE", "YES", "Y"):
        return True
    return False if value.upper() in ("OFF", "0", "FALSE", "NO", "N") else None


def cmake_options(recipe: Recipe, version: str | None) -> dict[str, str]:
    """All but those that name a file. Without a version, the ones that depend on it are left out."""
    switches = dict.fromkeys(_OFF, False) | {
        "USE_MKLDNN": recipe.mkldnn,
        "USE_MKLDNN_ACL": recipe.acl is not None,
        "USE_OPENMP": True,
        "USE_PYTORCH_QNNPACK": not recipe.is_debian,  # Debian builds it on x86_64 only
        "USE_SYSTEM_LIBS": recipe.is_debian,
        "USE_PRECOMPILED_HEADERS": recipe.precompiles_headers,
        "TORCHPKG_WIDE_PRECOMPILED_HEADER": recipe.precompiles_headers,
        "TORCHPKG_COLD_OPTIMIZATION": True,
        "TORCHPKG_SVE_KERNELS": recipe.may_meet_sve,
        # A generic BLAS skips PyTorch's own probes: it would miss LAPACK, and get complex dot products wrong.
        "LAPACK_FOUND": True,
        "BLAS_USE_CBLAS_DOT": True,
    }
    options = {name: "ON" if on else "OFF" for name, on in switches.items()}
    # CMake 4 refuses the minimum versions that several submodules ask for.
    options |= {"BLAS": "Generic", "CMAKE_BUILD_TYPE": "Release", "CMAKE_POLICY_VERSION_MINIMUM": "3.5"}
    if recipe.is_debian:
        options["ONNX_NAMESPACE"] = "onnx"
    elif version:
        options["TORCH_BUILD_VERSION"] = version
        # Which files clash with the header is known only from a whole compile.
        if recipe.compiler == "gcc" and recipe.launcher is None and parse_version(version)[:2] == (2, 6):
            options["TORCHPKG_WIDE_PRECOMPILED_HEADER"] = "ON"
        if parse_version(version) >= (2, 10):
            # It runs this machine's ld, and with lld makes a library that crashes.
            options["USE_PRIORITIZED_TEXT_FOR_LD"] = "OFF"
    cxx11_abi = wheel_has_cxx11_abi(version) if recipe.cxx11_abi is None and version else recipe.cxx11_abi
    if cxx11_abi is not None:
        options["GLIBCXX_USE_CXX11_ABI"] = str(int(cxx11_abi))
    return dict(sorted((options | dict(recipe.defines)).items()))
