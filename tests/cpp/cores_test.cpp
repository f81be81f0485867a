#include "base/machine/cores.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <numeric>

#include "base/text.h"

namespace torchrun {
namespace {

class FakeRoot {
 public:
  explicit FakeRoot(const std::map<std::string, std::string>& files) {
    for (const auto& [name, content] : files) {
      std::filesystem::create_directories(std::filesystem::path(path + name).parent_path());
      std::ofstream(path + name) << content << "\n";
    }
  }
  ~FakeRoot() { std::filesystem::remove_all(path); }

  const std::string path = testing::TempDir() + Format("root%d", getpid());
};

TEST(Host, TheTightestQuotaAboveUsCounts) {
  const FakeRoot root({{"/proc/self/cgroup", "0::/pod/app"},
                       {"/sys/fs/cgroup/cpu.max", "max 100000"},
                       {"/sys/fs/cgroup/pod/cpu.max", "150000 100000"},
                       {"/sys/fs/cgroup/pod/app/cpu.max", "400000 100000"}});
  EXPECT_EQ(CpuQuota(root.path), 1.5);
  EXPECT_EQ(CountCores({0, 1, 2, 3}, root.path), 1);
}

TEST(Host, ReadsAVersion1QuotaFromInsideItsContainer) {
  const FakeRoot root({{"/proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/abc"},
                       {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000"},
                       {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(CpuQuota(root.path), 0.5);
  EXPECT_EQ(CountCores({0, 1, 2, 3}, root.path), 1);
}

TEST(Host, CopesWithoutProcAndSys) {
  const FakeRoot root({});
  EXPECT_EQ(CpuName({0}, root.path), "unknown");
  EXPECT_EQ(CountCores({0, 1, 2, 3}, root.path), 4);
}

struct Cluster {
  int count;
  const char* part;
  int capacity;
};

// The fast CPUs of an ARM chip, and its name.
std::pair<std::vector<int>, std::string> Read(const std::vector<Cluster>& clusters, std::vector<int> allowed = {}) {
  std::map<std::string, std::string> files;
  int cpus = 0;
  for (const Cluster& cluster : clusters) {
    for (const int end = cpus + cluster.count; cpus < end; ++cpus) {
      files["/proc/cpuinfo"] +=
          Format("processor\t: %d\nCPU implementer\t: 0x41\nCPU part\t: %s\n\n", cpus, cluster.part);
      files[Format("/sys/devices/system/cpu/cpu%d/cpu_capacity", cpus)] = std::to_string(cluster.capacity);
    }
  }
  if (allowed.empty()) {
    allowed.resize(cpus);
    std::iota(allowed.begin(), allowed.end(), 0);
  }
  const FakeRoot root(files);
  return {FastCpus(allowed, root.path), Split(CpuName(allowed, root.path), ' ').back()};
}

TEST(Host, LeavesOutLittleCores) {
  using Found = decltype(Read({}));
  const std::vector<Cluster> rk3588 = {{4, "0xd05", 414}, {2, "0xd0b", 1002}, {2, "0xd0b", 1024}};
  EXPECT_EQ(Read(rk3588), Found({4, 5, 6, 7}, "0xd0b"));
  EXPECT_EQ(Read(rk3588, {0, 1}), Found({0, 1}, "0xd05"));
  EXPECT_EQ(Read({{4, "0xd03", 1024}, {2, "0xd08", 1024}}), Found({4, 5}, "0xd08"));  // firmware without capacities
  EXPECT_EQ(Read({{1, "0xd81", 1024}, {2, "0xd80", 279}, {2, "0xd81", 905}}), Found({0, 3, 4}, "0xd81"));
  EXPECT_EQ(Read({{2, "0xd41", 500}, {1, "0xd44", 1024}}), Found({2}, "0xd44"));
  EXPECT_EQ(Read({{4, "0xd03", 1024}}), Found({0, 1, 2, 3}, "0xd03"));
}

}  // namespace
}  // namespace torchrun
