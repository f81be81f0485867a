"""Modelled cycles of ARM64 programs: QEMU counts the code that runs, and LLVM's model of a core prices it."""
