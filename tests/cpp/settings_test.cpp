#include "common/settings.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <random>

#include "common/error.h"
#include "common/host.h"
#include "common/input_spec.h"
#include "common/model_file.h"
#include "common/options.h"
#include "common/text.h"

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
  EXPECT_EQ(UsableCores(root.path), 1);
}

TEST(Host, ReadsAVersion1QuotaFromInsideItsContainer) {
  const FakeRoot root({{"/proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/abc"},
                       {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000"},
                       {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(CpuQuota(root.path), 0.5);
  EXPECT_EQ(UsableCores(root.path), 1);
}

TEST(Host, CopesWithoutProcAndSys) {
  const FakeRoot root({});
  EXPECT_EQ(CpuName(root.path), "unknown");
  EXPECT_EQ(UsableCores(root.path), static_cast<int>(AllowedCpus().size()));
}

TEST(Settings, CpuListsRoundTrip) {
  std::mt19937 random(4);
  for (int i = 0; i < 300; ++i) {
    std::vector<int> cpus;
    std::vector<std::string> ranges;
    for (int first = random() % 9, parts = 1 + random() % 4; parts > 0; --parts, first += 6 + random() % 9) {
      const int last = first + random() % 5;
      ranges.push_back(first == last ? Format("%d", first) : Format("%d-%d", first, last));
      for (int cpu = first; cpu <= last; ++cpu) cpus.push_back(cpu);
    }
    EXPECT_EQ(ParseCpuList(Join(ranges, ",")), cpus);
  }
  for (const char* bad : {"", "-1", "3-1", "1-2-3", "a", "1,,2", "0-99999999999"})
    EXPECT_FALSE(ParseCpuList(bad)) << bad;
}

TEST(Settings, EveryOptionOfTheTableIsReadAndShown) {
  for (const Option& option : Options()) {
    const std::string shown = option.value ? option.value : "";
    const std::string value = shown.empty() ? ""
                              : Contains(shown, "|")
                                  ? Split(shown, '|')[Contains(shown, "fp32") || Contains(shown, "off")]
                                  : "2";
    Settings settings;
    settings.Set(option, value);
    EXPECT_TRUE(std::visit([&](auto field) { return settings.*field != Settings().*field; }, option.field))
        << option.name;
    EXPECT_EQ(Contains(Usage(), Format("\n  --%s ", option.name)), option.help != nullptr) << option.name;
  }
}

TEST(Settings, ARequestMayRepeatWhatTheModelWasOpenedWithButNotChangeIt) {
  const std::vector<std::string> options = {"model=m.pt", "precision=int8", "load-library=a.so", "cpus=0"};
  Settings opened;
  opened.SetAll(options);
  EXPECT_EQ(opened.ForRequest(options).libraries, opened.libraries);
  EXPECT_EQ(opened.ForRequest({"threads=3", "method=reset"}).threads, 3);
  for (const char* late : {"precision=fp32", "load-library=b.so", "cpus=1", "huge-pages", "bench"})
    EXPECT_THROW(opened.ForRequest({late}), Error) << late;
}

TEST(InputSpec, ShapesAndTypesRoundTrip) {
  std::mt19937 random(5);
  for (int i = 0; i < 300; ++i) {
    Shape shape(random() % 5);
    for (int64_t& size : shape) size = random() % 300;
    const std::string dtype = i % 2 ? kDTypes[random() % kDTypes.size()].name : "";
    const TensorSpec spec = ParseTensorSpec(ShapeText(shape) + (dtype.empty() ? "" : ":" + dtype));
    EXPECT_EQ(std::tie(spec.shape, spec.dtype), std::tie(shape, dtype));
  }
  EXPECT_EQ(ParseTensorSpec("a:b.npy:half").file, "a:b.npy");
  for (const char* bad : {"", "1x", "x3", "1x3:int7", "1.5x2", "99999999999999999999", ":int64"})
    EXPECT_THROW(ParseTensorSpec(bad), Error) << bad;
}

TEST(Condense, KeepsTheCauseAndDropsBothStacks) {
  EXPECT_EQ(Condense("The following operation failed.\nTraceback:\n  File x\nRuntimeError: shapes differ\n"),
            "shapes differ");
  EXPECT_EQ(Condense("no such key\nException raised from f at x.cpp:1\nframe #0: f"), "no such key");
}

}  // namespace
}  // namespace torchrun
