"""CMake and Ninja, as pip installed them with torchpkg."""

from pathlib import Path

from torchpkg.system import process


def configure_command(source: Path, build: Path, *options: str | Path) -> list[str | Path]:
    generator = ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={process.installed_tool('ninja')}"]
    return [process.installed_tool("cmake"), "-S", source, "-B", build, *generator, *options]
