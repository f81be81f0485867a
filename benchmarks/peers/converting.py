"""A workload in a peer's format. Conversions are kept, by everything that they depend on."""

import os
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from arm_model import tools
from workloads import Workload

from peers.catalog import CALIBRATED, Peer
from torchpkg.system import process
from torchpkg.system.files import sha256

HERE = Path(__file__).parent


def converted(peer: Peer, model: Workload, precision: str) -> list[Path]:
    """In the order of their names."""
    stored = peer.files[precision]

    def convert(folder: Path) -> None:
        folder.mkdir()
        paths = [HERE.parent, *([tools.packages_here(peer.converter_wheels)] if peer.converter_wheels else [])]
        variables = {"PYTHONPATH": os.pathsep.join(map(str, paths)), "ORT_DISABLE_TELEMETRY": "1"}
        # In a process of its own, for its packages, and in a folder of its own, for what it leaves behind.
        command = [sys.executable, "-m", __name__, peer.name, model.name, model.folder.absolute(), stored, folder]
        process.run(command, cwd=folder.parent, env={**os.environ, **variables})

    read = [HERE / f"convert_{peer.name}.py", model.script, model.onnx, *model.inputs]
    read += model.samples() if stored == CALIBRATED else []
    key = [peer.converter_wheels, version("torch"), version("onnxruntime"), stored, [sha256(path) for path in read]]
    return sorted(tools.kept(f"for-{peer.name}", key, convert).iterdir())


if __name__ == "__main__":
    peer_name, model_name, model_folder, file_precision, output = sys.argv[1:]
    converter = import_module(f"peers.convert_{peer_name}")
    converter.convert(Workload(model_name, Path(model_folder)), file_precision, Path(output))
