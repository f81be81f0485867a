"""ONNX Runtime on the machine that is measured. It brings its own Python, since a board often has none."""

from pathlib import Path

from arm_model import tools
from workloads import Workload

from torchpkg.errors import TorchpkgError
from torchpkg.remote import store
from torchpkg.remote.file_set import file_set_of
from torchpkg.remote.session import SshSession
from torchpkg.sdk.launch import Launcher
from torchpkg.system import process
from torchpkg.system.files import list_files

LEAST_GLIBC = (2, 28)
_SCRIPT = Path(__file__).with_name("time_onnxruntime.py")


class Peer:
    def __init__(self, launcher: Launcher, session: SshSession | None) -> None:
        self._launcher, self._session = launcher, session
        python, packages = tools.python_for(launcher.arch), tools.packages_for(launcher.arch)
        self._command = [str(python), "-IB", str(_SCRIPT), str(packages)]
        if session:
            files = {"bin/python": python, "time.py": _SCRIPT}
            files |= _files_in(python.parent.parent / "lib", "lib") | _files_in(packages, "packages")
            file_set = file_set_of(packages.with_name("ONNX Runtime"), files)
            store.upload_to_cache(session, [file_set])
            there = store.folder_of(file_set)
            self._command = [f"{there}/bin/python", "-IB", f"{there}/time.py", f"{there}/packages"]

    def milliseconds(self, model: Workload, seconds: float) -> float:
        files = [self._launcher.option("model", str(path)) for path in (model.onnx, *model.inputs)]
        command = [*self._command, str(seconds), *files]
        finished = self._session.run(command, "", 3600) if self._session else process.run(command, check=False)
        if finished.status != 0:
            raise TorchpkgError(f"ONNX Runtime {finished.ending}:\n{finished.tail}", "--no-peer leaves it out.")
        return float(finished.stdout.split()[-1])


def _files_in(folder: Path, under: str) -> dict[str, Path]:
    wanted = (name for name in list_files(folder) if not name.endswith((".pyc", ".a")) and "/tests/" not in name)
    return {f"{under}/{name}": folder / name for name in wanted if (folder / name).is_file()}
