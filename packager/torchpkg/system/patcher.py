"""Edits to ELF files, through patchelf."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from torchpkg.system import process
from torchpkg.system.arch import Arch
from torchpkg.system.cache import scratch


class Patcher:
    def __init__(self, path: Path, arch: Arch) -> None:
        self._path = path
        self._arch = arch

    def set_soname(self, name: str) -> None:
        self._patch("--set-soname", name)

    def set_run_path(self, run_path: str) -> None:
        # DT_RPATH outranks LD_LIBRARY_PATH, which HPCKit's setvars.sh fills with libraries of the same names.
        self._patch("--force-rpath", "--set-rpath", run_path)

    def set_interpreter(self, path: str) -> None:
        self._patch("--set-interpreter", path)

    def replace_needed(self, old: str, new: str) -> None:
        self._patch("--replace-needed", old, new)

    def add_needed(self, name: str) -> None:
        self._patch("--add-needed", name)

    def remove_needed(self, name: str) -> None:
        self._patch("--remove-needed", name)

    def clear_symbol_versions(self, names: Iterable[str]) -> None:
        self._patch(*(word for name in names for word in ("--clear-symbol-version", name)))

    def rename_symbols(self, names: Mapping[str, str]) -> None:
        with scratch() as folder:
            table = folder / "names"
            table.write_text("".join(f"{old} {new}\n" for old, new in sorted(names.items())))
            self._patch("--rename-dynamic-symbols", table)

    def _patch(self, *arguments: str | Path) -> None:
        patchelf = process.installed_tool("patchelf")
        process.run([patchelf, "--page-size", str(self._arch.page_size), *arguments, self._path])
