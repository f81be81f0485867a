"""`torchpkg.autotune`."""

import functools
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.runner.answers import TOLERANCE
from torchpkg.sdk.folder import Sdk
from torchpkg.system.cache import scratch
from torchpkg.tuning.kernel import KernelRequest, TunedKernel, operator_in, read_source, trial_line, tune_kernel
from torchpkg.tuning.kernel_configs import parse_configs
from torchpkg.tuning.search import Limits

StrPath = str | os.PathLike[str]


def autotune(
    configs: Sequence[Mapping[str, Any]] | Mapping[str, Any],
    *,
    source: StrPath,
    sdk: Sdk | StrPath | None = None,
    operator: str | None = None,
    script: StrPath | None = None,
    flags: Sequence[str] = (),
    tolerance: float = TOLERANCE,
    threads: int | None = None,
    budget: float | None = None,
    trials: int | None = None,
    timeout: float = 60,
    fresh: bool = False,
) -> Callable[[Callable[..., Any]], Callable[..., TunedKernel]]:
    """Turns the Python reference for the operator in `source` into a function that tunes it.

    Call the result with the operator's arguments, as arrays and numbers. Every variant runs on them in
    a process of its own, and must give the reference's answer. The keywords are tune-kernel's flags.
    """
    parsed = parse_configs(configs, "configs")

    def decorate(reference: Callable[..., Any]) -> Callable[..., TunedKernel]:
        @functools.wraps(reference)
        def tune(*arguments: Any) -> TunedKernel:
            name = operator or parsed.operator or operator_in(read_source(Path(source)))
            if name is None:
                raise InputError(f"{source} registers no operator.", "Add TORCH_LIBRARY, or pass operator=.")
            with scratch() as folder:
                inputs = [_as_input(argument, folder / f"{n}.npy") for n, argument in enumerate(arguments)]
                expected = reference(*arguments)  # after saving them, since it may write to them
                if expected is None:
                    raise InputError(f"{reference.__name__} returns nothing.", "Make it return the right answer.")
                request = KernelRequest(
                    source=Path(source),
                    configs=parsed,
                    sdk=sdk if isinstance(sdk, Sdk) else Sdk.open(sdk),
                    operator=name,
                    inputs=inputs,
                    expected=expected,
                    tolerance=tolerance,
                    script=Path(script).absolute() if script else None,
                    flags=flags,
                    threads=threads,
                    timeout=timeout,
                )
                limits = Limits(budget=budget, trials=trials)
                _, tuned = tune_kernel(request, limits, lambda *trial: print(trial_line(*trial)), fresh=fresh)
            if tuned is None:
                raise TorchpkgError("No variant gave the right answer.", "Their lines above say why.")
            print(f"Best config: No.{tuned.number}")
            return tuned

        return tune

    return decorate


def _as_input(argument: Any, file: Path) -> str:
    if isinstance(argument, list | tuple):
        return ",".join(map(str, argument))
    if argument is None or isinstance(argument, str | int | float | np.generic):
        return str(argument)
    np.save(file, np.asarray(argument), allow_pickle=False)
    return str(file)
