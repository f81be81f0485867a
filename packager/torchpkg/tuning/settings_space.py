"""The runner's settings that are worth trying for one model on this machine, and what each choice means."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from torchpkg._native import PRECISIONS
from torchpkg.sdk.folder import Sdk
from torchpkg.system.arch import Arch
from torchpkg.system.machine import grants_huge_pages_on_request, has_several_numa_nodes, host_cpu_features
from torchpkg.tuning.space import Config, Space, Value

Aim = Literal["p50", "p99", "throughput"]

_SWITCHED_REWRITES = (
    "reuse-buffers",
    "merge-qkv",
    "packed-attention",
    "packed-recurrent",
    "packed-quantized",
    "vector-ops",
)
RUNNER_PRECISIONS = frozenset(PRECISIONS) - {"fp32"}
_NO_REWRITE: Config = {"linear": "libtorch", "conv": "libtorch", "precision": "fp32"} | dict.fromkeys(
    _SWITCHED_REWRITES, False
)
_ENVIRONMENTS: dict[tuple[str, Value], dict[str, str]] = {
    ("pin", True): {"OMP_PROC_BIND": "close", "OMP_PLACES": "cores"},
    # libtorch gives a product to oneDNN from these sizes on, and a smaller one to the BLAS.
    ("blas-below", "64"): {"TORCH_MKLDNN_MATMUL_MIN_DIM": "64"},
    ("blas-below", "512"): {"TORCH_MKLDNN_MATMUL_MIN_DIM": "512", "TORCH_MKLDNN_MATMUL_MIN_SIZE": str(512**3)},
    ("primitive-cache", "large"): {"LRU_CACHE_CAPACITY": "4096", "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "4096"},
    ("kml-threads", "own"): {"KML_BLAS_THREAD_TYPE": ""},
    ("kml-threads", "one"): {"BLAS_NUM_THREADS": "1"},
    ("precision", "bf16-math"): {"DNNL_DEFAULT_FPMATH_MODE": "BF16"},
}


@dataclass(frozen=True)
class Settings:
    sdk: Sdk
    options: dict[str, Any] = field(default_factory=dict)
    environment: dict[str, str] = field(default_factory=dict)  # an empty value unsets


def settings_space(
    sdks: Sequence[Sdk], applied: Collection[str], cores: int, aim: Aim, lowers_precision: bool, root: Path = Path("/")
) -> Space:
    """`applied` are the rewrites that this model has a use for. A knob's first value is its neutral one."""
    counts = sorted({cores, *(2**n for n in range(cores.bit_length())), *([cores // 2] if cores > 1 else [])})
    has_onednn = any(sdk.manifest.mkldnn for sdk in sdks)
    features = host_cpu_features(root)
    precisions = ["fp32", "int8", *(["fp16"] if "asimdhp" in features else [])]
    precisions += ["bf16", "bf16-math"] if "bf16" in features else []

    def having(*kernels: tuple[str, str]) -> list[Value]:
        return ["libtorch", *(value for value, rewrite in kernels if rewrite in applied)]

    knobs: dict[str, Sequence[Value]] = {
        "sdk": [str(number) for number in range(len(sdks))],
        "threads": counts,
        "streams": counts if aim == "throughput" else [1],
        "pin": [False, True],
        "numa-node": ["any", "0"] if has_several_numa_nodes(root) else ["any"],
        "freeze": [True, False] if applied else [False],
        "linear": having(("packed", "packed-linear"), ("onednn", "onednn-linear")),
        "conv": having(
            ("packed", "packed-conv"), ("winograd", "winograd"), ("onednn", "onednn-conv"), ("int8", "int8-conv")
        ),
        **{name: [False, True] for name in _SWITCHED_REWRITES if name in applied},
        "onednn": [True, False] if has_onednn else [True],
        "blas-below": ["default", "64", "512"] if has_onednn and sdks[0].manifest.arch is Arch.ARM64 else ["default"],
        "primitive-cache": ["default", "large"] if has_onednn else ["default"],
        # Where the kernel uses them for everything, there is nothing to ask for.
        "huge-pages": [False, True] if grants_huge_pages_on_request(root) else [False],
        "kml-threads": ["openmp", "own", "one"] if any(sdk.manifest.blas == "kml" for sdk in sdks) else ["openmp"],
        "precision": precisions if lowers_precision else ["fp32"],
    }
    fixed = {name: values[0] for name, values in knobs.items() if len(values) == 1 and name != "threads"}
    free = {name: values for name, values in knobs.items() if name not in fixed}
    promising = [_like_the_default(free, precision, cores) for precision in precisions if lowers_precision]
    return Space(free, lambda config: _makes_sense({**fixed, **config}, sdks, cores), promising[1:])


def _like_the_default(knobs: Mapping[str, Sequence[Value]], precision: str, cores: int) -> Config:
    """As `--precision` alone would run. Chance seldom meets it among the many that mix precisions and engines."""
    conv = "int8" if precision == "int8" else "packed"
    wanted: Config = {"threads": cores, "precision": precision, "conv": conv, **dict.fromkeys(_SWITCHED_REWRITES, True)}
    return {name: wanted[name] if wanted.get(name) in values else values[0] for name, values in knobs.items()}


def _makes_sense(choice: Config, sdks: Sequence[Sdk], cores: int) -> bool:
    """False also where a knob could have no effect, so that no run is measured twice under two names."""
    manifest = sdks[int(choice["sdk"])].manifest
    threads, streams = int(choice["threads"]), int(choice["streams"])
    needs_onednn = "onednn" in (choice["linear"], choice["conv"]) or choice["precision"] == "bf16-math"
    needs_onednn |= choice["blas-below"] != "default" or choice["primitive-cache"] != "default"
    rewrites = any(choice.get(name, none) not in (none, "bf16-math") for name, none in _NO_REWRITE.items())
    return not (
        threads * streams > cores
        or (choice["pin"] and streams > 1)  # OpenMP would bind every stream to the same cores
        or (needs_onednn and not (choice["onednn"] and manifest.mkldnn))
        or (not choice["onednn"] and not manifest.mkldnn)
        or (rewrites and not choice["freeze"])
        or (choice["precision"] in RUNNER_PRECISIONS and choice["linear"] != "libtorch")
        or (choice["conv"] == "int8" and choice["precision"] != "int8")
        or (choice["kml-threads"] != "openmp" and manifest.blas != "kml")
    )


def settings_of(config: Config, sdks: Sequence[Sdk]) -> Settings:
    sdk = sdks[int(config.get("sdk", 0))]
    if not config:
        return Settings(sdk)
    options: dict[str, Any] = {name: config[name] for name in ("threads", "streams") if name in config}
    if config.get("freeze"):
        kernels = {
            "packed-linear": config.get("linear") == "packed",
            "onednn-linear": config.get("linear") == "onednn",
            "packed-conv": config.get("conv") in ("packed", "winograd", "int8"),
            "winograd": config.get("conv") == "winograd",
            "int8-conv": config.get("conv") == "int8",
            "fp16-chains": config.get("precision") == "fp16",
            "onednn-conv": config.get("conv") == "onednn",
        }
        switched = {name: config.get(name) for name in _SWITCHED_REWRITES}
        options["rewrites"] = ["freeze", *(name for name, on in (switched | kernels).items() if on)]
    else:
        options["optimize"] = "none"
    if config.get("precision") in RUNNER_PRECISIONS:
        options["precision"] = config["precision"]
    if config.get("onednn") is False:
        options["onednn"] = "off"
    if config.get("huge-pages"):
        options["huge-pages"] = True
    if config.get("numa-node", "any") != "any":
        options["numa-node"] = int(config["numa-node"])
    environment = {name: value for item in config.items() for name, value in _ENVIRONMENTS.get(item, {}).items()}
    return Settings(sdk, options, environment)
