"""A trial's run of the runner."""

from collections.abc import Sequence
from pathlib import Path

from torchpkg.errors import BoardError, TorchpkgError
from torchpkg.runner.files_named import with_files_replaced
from torchpkg.runner.process import Ran, run_runner
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import HERE, Launcher
from torchpkg.system.files import sha256
from torchpkg.system.process import TimedOut
from torchpkg.tuning.search import TrialFailure


def run_trial(sdk: Sdk, arguments: Sequence[str | Path], timeout: float, launcher: Launcher = HERE) -> Ran:
    try:
        return run_runner(sdk, arguments, launcher=launcher, timeout=timeout)
    except TimedOut as error:
        raise TrialFailure("hung", f"no answer in {timeout:.0f} s") from error
    except BoardError:
        raise  # no fault of the trial
    except TorchpkgError as error:
        raise TrialFailure("crashed", error.cause) from error


def input_identity(spec: str) -> str:
    """An --input, with a file's content in place of its name."""
    return with_files_replaced(spec, lambda name: sha256(Path(name)) if Path(name).is_file() else name)
