#include "base/settings.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "base/error.h"
#include "base/input_spec.h"
#include "base/model_file.h"
#include "base/options.h"
#include "base/text.h"

namespace torchrun {
namespace {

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
