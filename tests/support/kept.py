"""Folders that take long to make. Test processes share them, and a later run reuses those that are still current."""

import os
import shutil
from pathlib import Path

from filelock import FileLock

from support.commands import ROOT, torchpkg
from torchpkg import Sdk
from torchpkg.system.files import digest_of, list_files, replace_folder, scratch_folder, sha256
from torchpkg.upgrading.stage import stage


def run_folder(tmp_path_factory):
    """This run's, the same for all of its processes."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


def made_once(folder, make):
    """`make` fills the folder, in whichever process asks first."""
    done = Path(f"{folder}.done")
    with FileLock(f"{folder}.lock"):
        if not done.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            done.touch()
    return folder


def current_sdk(folder, name, options):
    """Built again if the packager has changed. A change to the runner only replaces that, and compiles what it must."""
    moved, stamp = folder / f"{name} 已移动", folder / f"{name}.stamp"  # no test sees an SDK where it was built
    packager, runner = digest_of(list(map(str, options)), _sources("packager"), _sources("cmake")), _sources("cpp")
    with FileLock(folder / f"{name}.lock"):
        before = stamp.read_text().split() if stamp.exists() and moved.exists() else [None]
        if before != [packager, runner]:
            with scratch_folder(folder) as scratch:
                if before[0] == packager:
                    made = stage(Sdk.open(moved), scratch / name).path
                else:
                    made = scratch / "built 这里" / name
                    torchpkg("build", *options, "-o", made)
                stamp.unlink(missing_ok=True)
                replace_folder(made, moved)
            stamp.write_text(f"{packager} {runner}")
    return Sdk.open(moved)


def _sources(folder):
    names = [name for name in list_files(ROOT / folder) if (ROOT / folder / name).is_file() and ".pyc" not in name]
    return digest_of([(name, sha256(ROOT / folder / name)) for name in names])
