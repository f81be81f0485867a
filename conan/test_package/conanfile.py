import shlex

from conan import ConanFile
from conan.tools.build import can_run
from conan.tools.cmake import CMake, cmake_layout


class LibtorchTest(ConanFile):
    settings = "os", "arch", "compiler", "build_type"
    generators = "CMakeToolchain", "CMakeDeps"

    def requirements(self) -> None:
        self.requires(self.tested_reference_str)

    def layout(self) -> None:
        cmake_layout(self)

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def test(self) -> None:
        emulator = self.conf.get("user.torchpkg:emulator", default=[], check_type=list)
        if emulator or can_run(self):
            self.run(shlex.join([*emulator, "./read_digit", f"{self.source_folder}/digit.pt"]), env="conanrun")
