#include "base/machine/cpu_features.h"

#include <sys/auxv.h>
#include <sys/prctl.h>

namespace torchrun {

bool CpuHas(std::string_view feature) {
#ifdef __aarch64__
  // The bits of Linux's asm/hwcap.h, which old C libraries lack.
  const unsigned long first = getauxval(AT_HWCAP), second = getauxval(26 /* AT_HWCAP2 */);
  const struct {
    std::string_view name;
    unsigned long bits;
  } known[] = {{"asimd", 1},
               {"asimdhp", first >> 10},
               {"asimddp", first >> 20},
               {"sve", first >> 22},
               {"asimdfhm", first >> 23},
               {"sve2", second >> 1},
               {"svei8mm", second >> 9},
               {"svebf16", second >> 12},
               {"i8mm", second >> 13 & first >> 20},
               {"bf16", second >> 14},
               {"sme", second >> 23},
               {"sme2", second >> 37}};
  for (const auto& [name, bits] : known) {
    if (name == feature) return bits & 1;
  }
  return false;
#else
  if (feature == "avx2") return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl"))
    return false;
#if __GNUC__ >= 10
  if (feature == "avx512_bf16") return __builtin_cpu_supports("avx512bf16");
#endif
  return feature == "avx512bw" || (feature == "avx512_vnni" && __builtin_cpu_supports("avx512vnni"));
#endif
}

VectorLengths VectorLengths::OfThisThread() {
  constexpr int kGetSve = 51, kGetSme = 64, kBytes = 0xffff;  // older systems' headers lack their names
  const auto bits = [](int request) {
    const int answer = prctl(request, 0, 0, 0, 0);
    return answer < 0 ? 0 : (answer & kBytes) * 8;
  };
  return {bits(kGetSve), bits(kGetSme)};
}

}  // namespace torchrun
