#include "base/machine/placement.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/error.h"
#include "base/machine/cores.h"
#include "base/machine/host.h"
#include "base/text.h"

namespace torchrun {
namespace {

bool SetAffinity(pid_t thread, const std::vector<int>& cpus) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (int cpu : cpus) CPU_SET(cpu, &set);
  return sched_setaffinity(thread, sizeof set, &set) == 0;
}

void BindToCpus(const std::vector<int>& cpus) {
  const std::vector<int> before = CpusOfThisThread();
  // The kernel drops CPUs that we may not use without a word, so the result is read back.
  if (!SetAffinity(0, cpus) || CpusOfThisThread() != cpus) {
    SetAffinity(0, before);
    throw BadInput("--cpus names a CPU that this process may not use.",
                   Format("Choose among the %zu from %d to %d.", before.size(), before.front(), before.back()),
                   code::kBadOption);
  }
  // A BLAS starts its threads as it loads.
  std::error_code no_proc;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", no_proc))
    SetAffinity(static_cast<pid_t>(ParseInteger(thread.path().filename().string()).value_or(0)), cpus);
}

void BindToNode(int node, bool with_cpus) {
  const auto listed = ReadText(Format("/sys/devices/system/node/node%d/cpulist", node));
  if (!listed) {
    throw BadInput(Format("This machine has no NUMA node %d.", node),
                   "Its nodes are: " + Trim(ReadText("/sys/devices/system/node/online").value_or("none")) + ".");
  }
  // A node of on-package memory has no CPUs.
  if (const auto own = ParseCpuList(Trim(*listed)); own && with_cpus) {
    const std::vector<int> allowed = AllowedCpus();
    std::vector<int> both;
    std::set_intersection(own->begin(), own->end(), allowed.begin(), allowed.end(), std::back_inserter(both));
    if (both.empty())
      throw BadInput(Format("This process may use no CPU of NUMA node %d.", node), "Choose another node.");
    BindToCpus(both);
  }
  constexpr int kBind = 2;  // MPOL_BIND; its header belongs to libnuma
  unsigned long mask[17] = {};
  mask[node / 64] = 1UL << (node % 64);
  if (syscall(SYS_set_mempolicy, kBind, mask, 1025) != 0) {
    throw Failed(Format("Cannot bind memory to NUMA node %d: %s.", node, std::strerror(errno)),
                 "A container needs the SYS_NICE capability for that. --cpus works without it.");
  }
}

void RequireHugePages(const Settings& settings) {
  const std::optional<int64_t> size = SmallestHugePage();
  if (!size) {
    throw Failed("This kernel has transparent huge pages turned off.",
                 "Have /sys/kernel/mm/transparent_hugepage/enabled set to madvise, or leave --huge-pages out.");
  }
  // A tuned file still opens: larger pages do no harm, since only those inside a tensor are asked for.
  if (*size > kHugePageBytes && !(settings.tuned && settings.tuned->options.count("huge-pages"))) {
    throw Failed(Format("This kernel's huge pages have %d MB, which few tensors fill.", static_cast<int>(*size >> 20)),
                 "From Linux 6.8, have /sys/kernel/mm/transparent_hugepage/hugepages-2048kB/enabled set to madvise. "
                 "Otherwise leave --huge-pages out.");
  }
}

// It is the allocator of aarch64 libtorch from 2.10, and asks for huge pages for its whole heap, even those of 512 MB.
void KeepMimallocOffLargePages() {
  const std::string size = ReadText("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size").value_or("");
  if (ParseInteger(Trim(size)).value_or(0) > kHugePageBytes) setenv("MIMALLOC_ALLOW_LARGE_OS_PAGES", "0", 0);
}

// Also under OMP_PROC_BIND, which would start from CPU 0, and that is a little core.
void KeepOffLittleCores(const Settings& settings) {
  const std::vector<int> allowed = AllowedCpus(), fast = FastCpus(allowed);
  if (fast != allowed && settings.ThreadCount() * settings.streams <= static_cast<int>(fast.size())) BindToCpus(fast);
}

}  // namespace

void ApplyPlacement(const Settings& settings) {
  if (settings.is_placed) return;
  if (!settings.cpus.empty()) BindToCpus(settings.cpus);
  if (settings.numa_node) BindToNode(*settings.numa_node, settings.cpus.empty());
  if (settings.huge_pages) RequireHugePages(settings);
}

void PrepareProcess(const Settings& settings) {
  ApplyPlacement(settings);
  if (settings.cpus.empty()) KeepOffLittleCores(settings);
  KeepMimallocOffLargePages();
  // BLIS and KML take their thread count from the environment, not from libtorch.
  const std::string threads = std::to_string(settings.ThreadCount());
  setenv("OMP_NUM_THREADS", threads.c_str(), 1);
  setenv("BLAS_NUM_THREADS", threads.c_str(), settings.threads.has_value());
  setenv("KML_BLAS_THREAD_TYPE", "OMP", 0);
  if (!settings.tuned) return;
  for (const auto& [name, value] : settings.tuned->environment) {
    value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
  }
}

}  // namespace torchrun
