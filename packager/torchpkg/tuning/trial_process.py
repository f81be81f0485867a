"""A trial's run of the runner."""

from collections.abc import Sequence
from pathlib import Path

from torchpkg.errors import TorchpkgError
from torchpkg.runner.process import Ran, run_runner
from torchpkg.sdk.folder import Sdk
from torchpkg.system.files import sha256
from torchpkg.system.process import TimedOut
from torchpkg.tuning.search import TrialFailure


def run_trial(sdk: Sdk, arguments: Sequence[str | Path], timeout: float) -> Ran:
    try:
        return run_runner(sdk, arguments, timeout=timeout)
    except TimedOut as error:
        raise TrialFailure("hung", f"no answer in {timeout:.0f} s") from error
    except TorchpkgError as error:
        raise TrialFailure("crashed", error.cause) from error


def input_identity(spec: str) -> str:
    """An --input, with a file's content in place of its name."""
    stem, extension, conversion = spec.rpartition(".npy")
    return sha256(Path(stem + extension)) + conversion if extension and Path(stem + extension).is_file() else spec
