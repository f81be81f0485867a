// Usage: check_kernels ROUNDS [SEED [changing]]
// Tests every row of the table that this CPU can run. It needs no test library, and so cross-compiles for QEMU.
// With `changing`, it tests SVE's and SME's rows alone, while each thread keeps changing its lengths of vector.
#include <cstdio>
#include <cstdlib>

#include "base/text.h"
#include "kernels/check/check.h"
#include "kernels/check/command/changing_lengths.h"
#include "kernels/check/command/streaming_abi.h"

int main(int count, char** arguments) {
  using namespace torchrun::kernels;
  using torchrun::StartsWith;
  const int rounds = count > 1 ? std::atoi(arguments[1]) : 10, seed = count > 2 ? std::atoi(arguments[2]) : 0;
  const bool changes_lengths = count > 3 && arguments[3] == std::string_view("changing");
  int status = 0;
  for (const Kernel& kernel : RunnableKernels()) {
    const bool streams = StartsWith(kernel.name, "sme");
    if (changes_lengths && !streams && !StartsWith(kernel.name, "sve")) continue;
    try {
      const bool is_selected = Select(kernel.operation, kernel.precision)->name == std::string_view(kernel.name);
      if (streams) CheckStreamingAbi(kernel);
      const int cases = changes_lengths ? CheckAtChangingLengths(kernel, rounds, seed) : Check(kernel, rounds, seed);
      std::printf("%s %s %d\n", kernel.name, is_selected ? "selected" : "usable", cases);
    } catch (const std::runtime_error& error) {
      std::fprintf(stderr, "%s\n", error.what());
      status = 1;
    }
  }
  if (changes_lengths) std::printf("%s\n", LengthsSeen().c_str());
  return status;
}
