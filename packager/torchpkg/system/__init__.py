"""The machine: ELF files, processes, toolchains, the emulator and the cache."""
