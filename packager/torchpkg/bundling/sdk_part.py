"""The files of an SDK that a bundle takes, with those that they load only when they run."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from torchpkg.sdk.folder import CXX_RUNTIME, NO_PYTHON, PLAN_RUNTIME, RUNNER_LIBRARY, RUNNER_PROGRAM, Sdk
from torchpkg.sdk.linkage import ANY_OPENMP, Linkage
from torchpkg.system.elf import Elf
from torchpkg.system.library_search import names_loaded_late


class SdkPart:
    def __init__(self, sdk: Sdk) -> None:
        self.files: set[str] = set()
        self._manifest, self._linkage = sdk.manifest, Linkage(sdk.path)
        libraries = [name for name in sdk.manifest.files if name.startswith("lib/") and ".so" in name]
        # lib/ itself outranks the backends' folders.
        self._by_name = {PurePosixPath(name).name: name for name in sorted(libraries, key=len, reverse=True)}

    def binaries(self) -> list[Elf]:
        return [elf for name, elf in self._linkage.binaries.items() if name in self.files]

    def library_called(self, name: str) -> str | None:
        return self._by_name.get(name)

    def take_library(self, name: str, *, late: bool = False) -> bool:
        """Whether the SDK has one of that name."""
        found = self.library_called(name)
        if found:
            self.take(found)
        if late and found == RUNNER_LIBRARY:
            self._take_backends()
        return found is not None

    def take_for_calls(self, imports: Iterable[str]) -> None:
        # Through the C interface, a program can ask for any device.
        if RUNNER_LIBRARY in self.files and any(name.startswith("torchrun_") for name in imports):
            self._take_backends()

    def take_runner(self, *, libtorch: bool) -> None:
        self.take(RUNNER_PROGRAM)
        self.take(PLAN_RUNTIME)
        if libtorch:
            self.take_library(PurePosixPath(RUNNER_LIBRARY).name, late=True)

    def take(self, name: str) -> None:
        if name in self.files or name == CXX_RUNTIME or name not in self._manifest.files:
            return
        self.files.add(name)
        for other in self._companions(name):
            self.take(other)

    def _take_backends(self) -> None:
        for backend in self._manifest.backends:
            self.take(backend.library)

    def _companions(self, name: str) -> list[str]:
        elf = self._linkage.binaries.get(name)
        if elf is None:
            return []  # it is damaged, which its hash will tell
        found = [self._linkage.name_of(elf, needed) for needed in elf.needed]
        folder = PurePosixPath(name).parent
        if name == RUNNER_LIBRARY:
            found += ["lib/libtorch.so", NO_PYTHON]  # for libraries of operators
        elif folder.parent.name == "backends":
            found += [other for other in self._manifest.files if other.startswith(f"{folder}/")]
        elif name != RUNNER_PROGRAM and not (
            ANY_OPENMP.fullmatch(elf.path.name) or elf.path.name.startswith(("libtorch", "libc10"))
        ):
            found += [self._linkage.name_of(elf, late) for late in names_loaded_late(elf)]
        return [each for each in found if each]
