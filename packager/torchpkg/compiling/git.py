"""A shallow checkout with only the submodules that the build needs. Every step can be repeated."""

import os
import time
from collections.abc import Mapping
from pathlib import Path

from torchpkg.compiling.sources import Source, without_credentials
from torchpkg.compiling.submodules import needed_submodules
from torchpkg.errors import InputError, TorchpkgError
from torchpkg.system import process
from torchpkg.system.progress import log, step

_PAUSES_SECONDS = (1, 4)
_FETCHED = "refs/torchpkg/fetched"


def check_out(source: Source, folder: Path, options: Mapping[str, str], *, offline: bool) -> str:
    """Gives the commit. A branch stays at the commit that was first fetched, so that a resume is one."""
    folder.mkdir(exist_ok=True)
    # We hold the build folder's lock, so these are from a git that was killed.
    for stale in list((folder / ".git").rglob("*.lock")):
        stale.unlink()
    _git(folder, "init", "--quiet")
    _git(folder, "config", "remote.origin.url", source.location)  # submodules' URLs may be relative to it
    if _git(folder, "rev-parse", "--verify", "--quiet", _FETCHED, check=False).status != 0:
        with step(f"Fetching {source}"):
            _download(folder, offline, "fetch", "--depth=1", "--no-tags", "origin", f"+{source.ref}:{_FETCHED}")
    done = folder / ".git/torchpkg-done"
    finished = done.read_text().split() if done.exists() else []
    if not finished:
        _git(folder, "checkout", "--quiet", "--force", "--detach", _FETCHED)
        finished = ["."]
    for name in needed_submodules(folder, options):
        parent = next(folder / each for each in Path(name).parents if (folder / each / ".git").exists())
        path = (folder / name).relative_to(parent)
        # A fork may have checked the files in.
        if name not in finished and _git(parent, "ls-tree", "HEAD", "--", path).stdout.startswith("160000"):
            with step(f"Fetching {name}"):
                _download(parent, offline, "submodule", "update", "--init", "--force", "--depth=1", "--", path)
            finished.append(name)
        done.write_text(" ".join(finished))
    return _git(folder, "rev-parse", "HEAD").stdout.strip()


def _download(folder: Path, offline: bool, *arguments: str | Path) -> None:
    if offline:
        raise TorchpkgError(
            "--offline: the source has not been fetched whole.",
            "Pass a checkout or a release archive with --source, or run the same command once with a network.",
        )
    for pause in (*_PAUSES_SECONDS, None):
        finished = _git(folder, *arguments, check=False)
        if finished.status == 0:
            return
        said = without_credentials(finished.tail)
        if "couldn't find remote ref" in said:
            raise InputError(f"The repository has no such tag or branch:\n{said}", "Name one: --source URL#NAME.")
        if pause:
            log.warning("git failed; trying again in %d s.", pause)
            time.sleep(pause)
    raise TorchpkgError(
        f"git could not fetch the source:\n{said}",
        "Run the command again to go on from here, or pass --source with a mirror, a release archive or `debian`.",
    )


def _git(folder: Path, *arguments: str | Path, check: bool = True) -> process.Finished:
    environment = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")}
    environment |= {"GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    settings = ["-c", "core.autocrlf=false", "-c", "http.lowSpeedLimit=1000", "-c", "http.lowSpeedTime=120"]
    return process.run(["git", *settings, *arguments], check=check, cwd=folder, env=environment)
