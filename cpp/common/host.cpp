#include "common/host.h"

#include <elf.h>
#include <sched.h>
#include <strings.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "common/text.h"

namespace torchrun {
namespace {

// The value of a "name: value" line, as /proc has them.
std::string ProcField(const std::string& path, const std::string& name) {
  for (const std::string& line : Split(ReadText(path).value_or(""), '\n')) {
    const size_t colon = line.find(':');
    if (colon != line.npos && Trim(line.substr(0, colon)) == name) return Trim(line.substr(colon + 1));
  }
  return "";
}

std::optional<double> QuotaIn(const std::string& folder) {
  const auto read = [&](const char* name) { return Trim(ReadText(folder + name).value_or("")); };
  std::vector<std::string> numbers = Split(read("/cpu.max"), ' ');
  if (numbers.size() != 2) numbers = {read("/cpu.cfs_quota_us"), read("/cpu.cfs_period_us")};
  const int64_t quota = ParseInteger(numbers[0]).value_or(0), period = ParseInteger(numbers[1]).value_or(0);
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<double>(quota) / period;
}

}  // namespace

std::vector<int> AllowedCpus() {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0) return {0};
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &set)) cpus.push_back(cpu);
  }
  return cpus;
}

std::optional<double> CpuQuota(const std::string& root) {
  std::optional<double> least;
  for (const std::string& line : Split(ReadText(root + "/proc/self/cgroup").value_or(""), '\n')) {
    const std::vector<std::string> fields = Split(line, ':');
    if (fields.size() < 3) continue;
    const bool version2 = fields[1].empty();
    if (!version2 && !Contains("," + fields[1] + ",", ",cpu,")) continue;
    // Every group from the top down to ours can set a limit.
    std::string folder = root + (version2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    for (const std::string& group : Split(line.substr(fields[0].size() + fields[1].size() + 2), '/')) {
      folder += "/" + group;
      if (const auto quota = QuotaIn(folder)) least = std::min(*quota, least.value_or(*quota));
    }
  }
  return least;
}

int UsableCores(const std::string& root) {
  std::set<std::string> cores;
  for (int cpu : AllowedCpus()) {
    const std::string siblings = root + Format("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
    cores.insert(ReadText(siblings).value_or(siblings));
  }
  const double count = static_cast<double>(cores.size());
  // Rounded down: a thread beyond the quota is throttled, and the others wait for it.
  return std::max(1, static_cast<int>(std::floor(std::min(count, CpuQuota(root).value_or(count)))));
}

std::string CpuName(const std::string& root) {
  const std::string cpuinfo = root + "/proc/cpuinfo";
  const std::string part = ProcField(cpuinfo, "CPU part");
  if (!part.empty()) return "ARM implementer " + ProcField(cpuinfo, "CPU implementer") + " part " + part;
  const std::string name = ProcField(cpuinfo, "model name");
  return name.empty() ? "unknown" : name;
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

bool LacksVectorUnit(const std::string& name) {
#ifdef __aarch64__
  constexpr int kGetSveLength = 51, kSveLengthBits = 0xffff;  // glibc 2.17's headers lack them
  const int answer = prctl(kGetSveLength, 0, 0, 0, 0), bits = answer < 0 ? 0 : 8 * (answer & kSveLengthBits);
  // The code is for one length of vector.
  return StartsWith(name, "SVE") && bits != ParseInteger(name.substr(3)).value_or(256);
#else
  if (name == "AVX2") return !__builtin_cpu_supports("avx2");
  if (name == "AVX512") return !__builtin_cpu_supports("avx512bw");
  if (name == "AVX512_VNNI") return !__builtin_cpu_supports("avx512vnni");
  return name == "AMX_TILE" && !Contains(ReadText("/proc/cpuinfo").value_or("amx_tile"), "amx_tile");
#endif
}

bool AsksForFastMath() {
  for (const char* name : {"ONEDNN_DEFAULT_FPMATH_MODE", "DNNL_DEFAULT_FPMATH_MODE"}) {
    if (const char* mode = std::getenv(name); mode && *mode && strcasecmp(mode, "strict") != 0) return true;
  }
  return false;
}

double PeakMemoryMb() {
  return ParseInteger(Split(ProcField("/proc/self/status", "VmHWM"), ' ')[0]).value_or(0) * 1024 / 1e6;
}

}  // namespace torchrun
