"""A tuned configuration: the file that the runner reads, and the lines that do the same in another program."""

import json
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from torchpkg.tuning.settings_space import Settings

FORMAT = 1


def config_document(settings: Settings, cpu: Mapping[str, Any], **measured: Any) -> dict[str, Any]:
    manifest = settings.sdk.manifest.as_json()
    return {
        "format": FORMAT,
        "options": settings.options,
        "environment": settings.environment,
        "cpu": {key: cpu[key] for key in ("name", "cores")},
        "sdk": {key: manifest[key] for key in ("torch_version", "arch", "origin", "blas", "blas_variant", "mkldnn")},
        **measured,
    }


def encode(document: Mapping[str, Any]) -> bytes:
    return json.dumps(document, indent=2).encode() + b"\n"


def environment_lines(settings: Settings, cpus: Sequence[int] = ()) -> list[str]:
    """`cpus` are those that the runner kept to, on a chip with several kinds of core."""
    options = settings.options
    variables = {"THP_MEM_ALLOC_ENABLE": "1"} if options.get("huge-pages") else {}
    if "threads" in options:
        variables["OMP_NUM_THREADS"] = str(options["threads"])
    if settings.sdk.manifest.blas == "kml":
        variables |= {"KML_BLAS_THREAD_TYPE": "OMP", "BLAS_NUM_THREADS": str(options.get("threads", ""))}
    variables |= settings.environment
    lines = [f"export {name}={shlex.quote(value)}" if value else f"unset {name}" for name, value in variables.items()]
    if (node := options.get("numa-node")) is not None:
        lines.append(f"numactl --cpunodebind={node} --membind={node} ./your-program")
    elif cpus:
        lines.append(f"taskset -c {','.join(map(str, cpus))} ./your-program")
    return lines


def cpp_lines(settings: Settings, config: Path) -> list[str]:
    options = settings.options
    callers = [f"// Call it from {options['streams']} threads at once."] if options.get("streams", 1) > 1 else []
    is_plain = options.get("optimize") == "none" or options.get("rewrites") == ["freeze"]
    if not is_plain or "precision" in options:
        return [
            "// The rewrites are in the SDK's libtorchrun.so: link it, and include <torchpkg/torchrun.h>.",
            f'const char* options[] = {{"model=model.pt", {json.dumps(f"config={config.name}")}, nullptr}};',
            "torchrun_session* session = nullptr;",
            "torchrun_result* opened = torchrun_open(options, &session);  // then torchrun_run(session, ...)",
            *callers,
        ]
    return [
        f"at::set_num_threads({options['threads']});",
        *(["at::globalContext().setUserEnabledMkldnn(false);"] if options.get("onednn") == "off" else []),
        'torch::jit::Module model = torch::jit::load("model.pt");',
        "model.eval();",
        *(["model = torch::jit::freeze(model);"] if "rewrites" in options else []),
        "c10::InferenceMode no_gradients;  // in each thread that calls model.forward(...)",
        *callers,
    ]
