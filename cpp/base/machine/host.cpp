#include "base/machine/host.h"

#include <elf.h>
#include <strings.h>
#include <unistd.h>

#include <cstdlib>

#include "base/text.h"

namespace torchrun {

std::string ProcField(const std::string& text, const std::string& name) {
  for (const std::string& line : Split(text, '\n')) {
    const size_t colon = line.find(':');
    if (colon != line.npos && Trim(line.substr(0, colon)) == name) return Trim(line.substr(colon + 1));
  }
  return "";
}

std::optional<int64_t> SmallestHugePage(const std::string& root) {
  const std::string folder = root + "/sys/kernel/mm/transparent_hugepage/";
  const std::string mode = ReadText(folder + "enabled").value_or("[never]");
  const int64_t largest = ParseInteger(Trim(ReadText(folder + "hpage_pmd_size").value_or(""))).value_or(kHugePageBytes);
  // From Linux 6.8, each size has a switch of its own.
  for (int64_t size = kHugePageBytes; size <= largest; size *= 2) {
    const std::string own = ReadText(folder + "hugepages-" + std::to_string(size >> 10) + "kB/enabled")
                                .value_or(size == largest ? "[inherit]" : "[never]");
    if (!Contains(Contains(own, "[inherit]") ? mode : own, "[never]")) return size;
  }
  return std::nullopt;
}

bool IsEmulated() {
  // QEMU answers for /proc/self/exe, but lets the kernel answer for the thread's link to the same file.
  static const bool emulated = [] {
    char shown[4096] = {}, real[4096] = {};
    return readlink("/proc/self/exe", shown, sizeof shown - 1) > 0 &&
           readlink("/proc/thread-self/exe", real, sizeof real - 1) > 0 && std::string(shown) != real;
  }();
  return emulated;
}

std::string ForeignMachineOf(std::string_view start) {
#ifdef __aarch64__
  constexpr int kOurs = EM_AARCH64;
#else
  constexpr int kOurs = EM_X86_64;
#endif
  if (!StartsWith(start, ELFMAG) || start.size() < 20) return "";
  const int machine = static_cast<uint8_t>(start[18]) | static_cast<uint8_t>(start[19]) << 8;
  return machine == kOurs        ? ""
         : machine == EM_X86_64  ? "x86_64"
         : machine == EM_AARCH64 ? "arm64"
                                 : "another kind of CPU";
}

bool AsksForFastMath() {
  for (const char* name : {"ONEDNN_DEFAULT_FPMATH_MODE", "DNNL_DEFAULT_FPMATH_MODE"}) {
    if (const char* mode = std::getenv(name); mode && *mode && strcasecmp(mode, "strict") != 0) return true;
  }
  return false;
}

double PeakMemoryMb() {
  const std::string peak = ProcField(ReadText("/proc/self/status").value_or(""), "VmHWM");
  return ParseInteger(Split(peak, ' ')[0]).value_or(0) * 1024 / 1e6;
}

}  // namespace torchrun
