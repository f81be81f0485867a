// Usage: check_kernels ROUNDS [SEED]
// Tests every row of the table that this CPU can run. It needs no test library, and so cross-compiles for QEMU.
#include <cstdio>
#include <cstdlib>

#include "kernels/check/check.h"

int main(int count, char** arguments) {
  using namespace torchrun::kernels;
  const int rounds = count > 1 ? std::atoi(arguments[1]) : 10, seed = count > 2 ? std::atoi(arguments[2]) : 0;
  int status = 0;
  for (const Kernel& kernel : UsableKernels()) {
    try {
      const bool is_selected = Select(kernel.operation, kernel.precision) == &kernel;
      std::printf("%s %s %d\n", kernel.name, is_selected ? "selected" : "usable", Check(kernel, rounds, seed));
    } catch (const std::runtime_error& error) {
      std::fprintf(stderr, "%s\n", error.what());
      status = 1;
    }
  }
  return status;
}
