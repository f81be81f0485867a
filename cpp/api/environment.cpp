#include "api/environment.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <unistd.h>

#include "base/machine/cores.h"
#include "base/machine/host.h"
#include "base/machine/placement.h"
#include "base/options.h"
#include "base/text.h"
#include "lowering/lent_memory.h"
#include "lowering/rewrites.h"
#include "session/arena.h"

extern "C" {
int omp_get_active_level() noexcept;
int omp_get_max_active_levels() noexcept;
void omp_set_max_active_levels(int) noexcept;
}

namespace torchrun {
namespace {

template <typename T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json TuningVariables() {
  Json variables = Json::object();
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    if (IsTuningVariable(name)) variables[name] = text.substr(std::min(text.size(), name.size() + 1));
  }
  return variables;
}

template <typename T>
Json OrNull(const T& value) {
  return value;
}

Json DescribeSettings(const Settings& settings) {
  Json described = Json::object();
  for (const Option& option : Options()) {
    if (option.key)
      described[option.key] = std::visit([&](auto field) { return OrNull(settings.*field); }, option.field);
  }
  described.update({{"threads", settings.ThreadCount()}, {"environment", TuningVariables()}});
  return described;
}

Json DescribeCpu(const Settings& settings) {
  const std::vector<int> allowed = settings.Cpus();
  return {{"name", CpuName(allowed)},
          {"cores", CountCores(FastCpus(allowed))},
          {"allowed", allowed},
          {"quota", OrNull(CpuQuota())}};
}

}  // namespace

void ApplyToProcess(const Settings& settings) {
  ApplyPlacement(settings);
  if (settings.huge_pages) {
    UseHugePages();
    ReplaceLibtorchsAllocator();
  }
  if (!settings.onednn) at::globalContext().setUserEnabledMkldnn(false);
}

void UseThreads(int count) {
  if (at::get_num_threads() == count) return;
  try {
    at::set_num_threads(count);
  } catch (const c10::Error&) {
    // Without /sys, as on AWS Lambda, XNNPACK's pool cannot be sized. OpenMP's already is by then.
    if (at::get_num_threads() != count) throw;
  }
}

WholeTeams::WholeTeams() : levels_before_(omp_get_max_active_levels()) {
#ifdef __aarch64__
  if (const int level = omp_get_active_level(); level > 0 && level >= levels_before_)
    omp_set_max_active_levels(level + 1);
#endif
}

WholeTeams::~WholeTeams() {
  if (omp_get_max_active_levels() != levels_before_) omp_set_max_active_levels(levels_before_);
}

Json Context(const Settings& settings) {
  Json sdk = {{"path", SdkFolder()}};
  for (const char* key : {"torch_version", "arch", "origin", "blas", "blas_variant", "mkldnn"})
    sdk[key] = Manifest().at(key);
  return {
      {"emulated", IsEmulated()},         {"threads", settings.ThreadCount()},
      {"cpu", DescribeCpu(settings)},     {"sdk", sdk},
      {"known_rewrites", RewriteNames()}, {"settings", DescribeSettings(settings)},
  };
}

}  // namespace torchrun
