// The CPUs that this process can use. `root` stands for "/", so that tests can supply their own /proc and /sys.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace torchrun {

// The calling thread's affinity mask.
std::vector<int> CpusOfThisThread();
// The same, but as it was before OMP_PROC_BIND narrowed the thread to one of OpenMP's places.
std::vector<int> AllowedCpus();
// `cpus` without the little cores of a big.LITTLE chip, which the others would wait for in every parallel loop.
std::vector<int> FastCpus(const std::vector<int>& cpus, const std::string& root = "");
// How many CPUs' worth of time the container may use, if it is limited.
std::optional<double> CpuQuota(const std::string& root = "");
// How many threads `cpus` can keep busy: one for each physical core, within the quota.
int CountCores(const std::vector<int>& cpus, const std::string& root = "");
// The kind of the fastest among `cpus`.
std::string CpuName(const std::vector<int>& cpus, const std::string& root = "");

}  // namespace torchrun
