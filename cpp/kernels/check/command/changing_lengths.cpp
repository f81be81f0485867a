#include "kernels/check/command/changing_lengths.h"

#include <sys/prctl.h>

#include <atomic>
#include <mutex>
#include <set>

#include "base/machine/cpu_features.h"
#include "kernels/check/check.h"

namespace torchrun::kernels {
namespace {

std::mutex mutex;
std::set<int> sve_seen, sme_seen;

// Each call takes the next pair, so threads that work side by side have different ones.
void ChangeLengths() {
  constexpr int kSetSve = 50, kSetSme = 63;  // older systems' headers lack their names
  constexpr int kSveBits[] = {128, 2048, 256, 384, 1024, 512}, kSmeBits[] = {512, 128, 2048, 256, 1024};
  static std::atomic<size_t> calls;
  const size_t call = calls++;
  prctl(kSetSve, kSveBits[call % std::size(kSveBits)] / 8, 0, 0, 0);
  prctl(kSetSme, kSmeBits[call % std::size(kSmeBits)] / 8, 0, 0, 0);
  const VectorLengths granted = VectorLengths::OfThisThread();
  const std::lock_guard<std::mutex> lock(mutex);
  sve_seen.insert(granted.sve);
  sme_seen.insert(granted.sme);
}

// A copy of some kernels, in which one function changes the lengths before it runs.
template <auto kMember, typename Kernels, typename Result, typename... Arguments>
const Kernels* Changing(const Kernels* given, Result (*Kernels::*)(Arguments...)) {
  static Kernels original, copy;
  if (!given) return nullptr;
  original = copy = *given;
  copy.*kMember = [](Arguments... arguments) {
    ChangeLengths();
    return (original.*kMember)(arguments...);
  };
  return &copy;
}

template <auto kMember, typename Kernels>
const Kernels* Changing(const Kernels* given) {
  return Changing<kMember>(given, kMember);
}

std::string Listed(const std::set<int>& lengths) {
  std::string text;
  for (const int bits : lengths) text += (text.empty() ? "" : ",") + std::to_string(bits);
  return text;
}

}  // namespace

int CheckAtChangingLengths(const Kernel& kernel, int rounds, unsigned seed) {
  Kernel changing = kernel;
  changing.gemm = Changing<&GemmKernel::multiply>(kernel.gemm);
  changing.blocks = Changing<&BlockKernel::multiply>(kernel.blocks);
  changing.vectors = Changing<&VectorKernels::extremes>(kernel.vectors);
  int cases = 0;
  for (int round = 0; round < rounds; ++round) {
    ChangeLengths();
    cases += Check(changing, 1, seed + round);
  }
  return cases;
}

std::string LengthsSeen() { return "lengths: sve " + Listed(sve_seen) + " sme " + Listed(sme_seen); }

}  // namespace torchrun::kernels
