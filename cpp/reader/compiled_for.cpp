#include "reader/compiled_for.h"

#include <sys/auxv.h>

#include "base/machine/vector_length.h"
#include "base/text.h"

namespace torchrun::exported {
namespace {

bool LacksUnit([[maybe_unused]] const std::string& name) {
#ifdef __x86_64__
  if (name == "AVX2") return !__builtin_cpu_supports("avx2");
  if (name == "AVX512") return !__builtin_cpu_supports("avx512bw");
  if (name == "AVX512_VNNI") return !__builtin_cpu_supports("avx512vnni");
  if (name == "AMX_TILE") return !Contains(ReadText("/proc/cpuinfo").value_or("amx_tile"), "amx_tile");
#endif
  return false;
}

// By its name in -march.
bool LacksExtension([[maybe_unused]] const std::string& name) {
#ifdef __aarch64__
  constexpr int kHwcap2 = 26;  // glibc 2.17's headers lack it, and the bits
  const struct {
    const char* name;
    int word, bit;
  } kExtensions[] = {{"lse", AT_HWCAP, 8}, {"fp16", AT_HWCAP, 10}, {"dotprod", AT_HWCAP, 20}, {"sve", AT_HWCAP, 22},
                     {"sve2", kHwcap2, 1}, {"i8mm", kHwcap2, 13},  {"bf16", kHwcap2, 14}};
  for (const auto& extension : kExtensions) {
    if (name == extension.name) return (getauxval(extension.word) >> extension.bit & 1) == 0;
  }
#endif
  return false;
}

}  // namespace

std::string LackedVectorUnit(const std::string& units) {
  for (const std::string& unit : Split(units, ' ')) {
    if (LacksUnit(unit)) return unit;
  }
  return "";
}

std::string LackedByCompileCommand(const std::string& source) {
  const size_t start = source.rfind("// Compile cmd\n");
  if (start == source.npos) return "";
  const std::vector<std::string> words = Split(Split(source.substr(start), '\n').at(1), ' ');
  for (const std::string& word : words) {
    // At another length, such code gives wrong numbers and no error.
    const auto bits = StartsWith(word, "-msve-vector-bits=") ? ParseInteger(Split(word, '=')[1]) : std::nullopt;
    if (bits && *bits != VectorLengths::OfThisThread().sve) return std::to_string(*bits) + "-bit SVE";
  }
  for (const std::string& word : words) {
    if (!StartsWith(word, "-march=")) continue;
    for (const std::string& extension : Split(word, '+')) {
      if (LacksExtension(extension)) return extension;
    }
  }
  return "";
}

}  // namespace torchrun::exported
