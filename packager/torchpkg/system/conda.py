"""Pinned conda-forge packages, installed into the cache without root."""

import asyncio
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from torchpkg.errors import TorchpkgError
from torchpkg.system.cache import cache_folder, locked, scratch
from torchpkg.system.files import digest_of
from torchpkg.system.progress import step
from torchpkg.system.seal import damaged_files, is_intact, seal


@dataclass(frozen=True, kw_only=True)
class Environment:
    name: str
    platform: str
    specs: tuple[str, ...]
    finish: Callable[[Path], None] = field(default=lambda prefix: None, compare=False)
    instead: str = ""  # how to do without it

    @property
    def prefix(self) -> Path:
        return cache_folder() / "tools" / f"{self.name}-{digest_of(self.platform, self.specs)[:8]}"

    @property
    def is_installed(self) -> bool:
        return (self.prefix / ".complete").exists() and is_intact(self.prefix)

    def install(self, *, offline: bool) -> Path:
        if self.is_installed:
            return self.prefix
        if offline:
            state = "damaged" if self.prefix.exists() else "not"
            raise TorchpkgError(
                f"--offline: {self.name} is {state} in the cache {cache_folder()}.",
                "Run the same command once with a network, or copy that machine's cache here.",
            )
        with locked(self.name):
            if not self.is_installed:
                # Packages record their prefix, so they cannot be installed elsewhere and moved.
                shutil.rmtree(self.prefix, ignore_errors=True)
                with step(f"Installing {self.name} from conda-forge"):
                    self._download()
                self.finish(self.prefix)
                seal(self.prefix)
                (self.prefix / ".complete").touch()
        return self.prefix

    def _download(self) -> None:
        try:
            # Installed files are links to unpacked ones, so keeping those would keep any damage too.
            with scratch() as packages:
                asyncio.run(self._solve_and_link(packages))
        except Exception as error:  # rattler's errors share no base class
            raise TorchpkgError(
                f"Cannot install {' '.join(self.specs)} from conda-forge: {str(error).strip()}",
                "Check the network and the free disk space, or set TORCHPKG_CONDA_CHANNEL to a mirror that has it for "
                f"{self.platform}. {self.instead}".strip(),
            ) from error

    async def _solve_and_link(self, packages: Path) -> None:
        import rattler  # slow to import, and seldom needed

        platform = rattler.Subdir(self.platform)
        client = rattler.Client.default_client()
        index = cache_folder() / "conda/index"
        with locked("conda-index"):
            if damaged_files(index) != []:
                shutil.rmtree(index, ignore_errors=True)
            records = await rattler.solve(
                [os.environ.get("TORCHPKG_CONDA_CHANNEL") or "conda-forge"],
                self.specs,
                gateway=rattler.Gateway(cache_dir=index, client=client),
                platforms=[platform, rattler.Subdir("noarch")],
                virtual_packages=rattler.VirtualPackage.detect(),
            )
            seal(index)
        await rattler.install(
            records,
            self.prefix,
            cache_dir=packages / "unpacked",
            platform=platform,
            execute_link_scripts=False,
            show_progress=False,
            client=client,
        )
