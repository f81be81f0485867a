#include "base/machine/cores.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/machine/host.h"
#include "base/text.h"

// Weak, since the command has no OpenMP runtime until it loads the runner's library.
extern "C" {
__attribute__((weak)) int omp_get_num_places() noexcept;
__attribute__((weak)) int omp_get_place_num_procs(int place) noexcept;
__attribute__((weak)) void omp_get_place_proc_ids(int place, int* cpus) noexcept;
}

namespace torchrun {
namespace {

struct Core {
  std::string name;
  // Its speed, where the machine's fastest has 1024. Linux gives all that unless the firmware tells them apart.
  int64_t capacity = 1024;
  bool is_in_order = false;
};

std::string CpuFile(const std::string& root, int cpu, const char* name) {
  return root + Format("/sys/devices/system/cpu/cpu%d/%s", cpu, name);
}

Core CoreDescribedBy(const std::string& paragraph) {
  const std::string implementer = ProcField(paragraph, "CPU implementer"), part = ProcField(paragraph, "CPU part");
  if (part.empty()) return {ProcField(paragraph, "model name")};
  const std::set<std::string> in_order = {"0xd03", "0xd04", "0xd05", "0xd46", "0xd80"};  // A53, A35, A55, A510, A520
  return {"ARM implementer " + implementer + " part " + part, 1024, implementer == "0x41" && in_order.count(part)};
}

std::map<int, Core> Describe(const std::vector<int>& cpus, const std::string& root) {
  const std::string cpuinfo = ReadText(root + "/proc/cpuinfo").value_or("");
  std::map<int64_t, std::string> paragraphs;
  int64_t number = -1;
  for (const std::string& line : Split(cpuinfo, '\n')) {
    number = ParseInteger(ProcField(line, "processor")).value_or(number);
    paragraphs[number] += line + "\n";
  }
  std::map<int, Core> cores;
  for (int cpu : cpus) {
    // A container may show its CPUs under other numbers.
    Core& core = cores[cpu] = CoreDescribedBy(paragraphs.count(cpu) ? paragraphs[cpu] : cpuinfo);
    core.capacity = ParseInteger(Trim(ReadText(CpuFile(root, cpu, "cpu_capacity")).value_or(""))).value_or(1024);
  }
  return cores;
}

std::map<int, Core>::const_iterator Fastest(const std::map<int, Core>& cores) {
  return std::max_element(cores.begin(), cores.end(), [](const auto& a, const auto& b) {
    return std::pair(!a.second.is_in_order, a.second.capacity) < std::pair(!b.second.is_in_order, b.second.capacity);
  });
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

std::vector<int> CpusOfThisThread() {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0) return {0};
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &set)) cpus.push_back(cpu);
  }
  return cpus;
}

std::vector<int> AllowedCpus() {
  const int places = omp_get_num_places ? omp_get_num_places() : 0;
  const std::vector<int> own = CpusOfThisThread();
  std::set<int> of_all_places;
  bool is_bound = false;
  for (int place = 0; place < places; ++place) {
    std::vector<int> cpus(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cpus.data());
    is_bound |= cpus == own;
    of_all_places.insert(cpus.begin(), cpus.end());
  }
  return is_bound ? std::vector<int>(of_all_places.begin(), of_all_places.end()) : own;
}

std::vector<int> FastCpus(const std::vector<int>& cpus, const std::string& root) {
  const std::map<int, Core> cores = Describe(cpus, root);
  const Core& fastest = Fastest(cores)->second;
  std::vector<int> fast;
  // The middle cores of a chip with three kinds have more than two thirds of the speed, and are worth their threads.
  for (const auto& [cpu, core] : cores) {
    if (core.is_in_order == fastest.is_in_order && 3 * core.capacity >= 2 * fastest.capacity) fast.push_back(cpu);
  }
  return fast;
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

int CountCores(const std::vector<int>& cpus, const std::string& root) {
  std::set<std::string> cores;
  for (int cpu : cpus) {
    const std::string siblings = CpuFile(root, cpu, "topology/thread_siblings_list");
    cores.insert(ReadText(siblings).value_or(siblings));
  }
  const double count = static_cast<double>(cores.size());
  // Rounded down: a thread beyond the quota is throttled, and the others wait for it.
  return std::max(1, static_cast<int>(std::floor(std::min(count, CpuQuota(root).value_or(count)))));
}

std::string CpuName(const std::vector<int>& cpus, const std::string& root) {
  const std::map<int, Core> cores = Describe(cpus, root);
  const std::string& name = Fastest(cores)->second.name;
  return name.empty() ? "unknown" : name;
}

}  // namespace torchrun
