#include "runtime/reports.h"

#include <unistd.h>

#include "base/machine/cores.h"
#include "base/machine/host.h"
#include "base/options.h"
#include "base/rewrites.h"
#include "base/sdk.h"
#include "base/text.h"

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

void AddWarnings(Json& report, const std::vector<Warning>& warnings) {
  if (!report.contains("warnings")) report["warnings"] = Json::array();
  for (const auto& [code, message] : warnings) report["warnings"].push_back({{"code", code}, {"message", message}});
}

void AddMeasurement(Json& report, const Measurement& measurement, const Settings& settings) {
  const std::vector<double>& samples = measurement.samples_ms;
  const double peak_memory_mb = PeakMemoryMb();
  const Summary summary = Summarise(samples);
  report.update({
      {"latency_ms",
       {{"min", summary.min},
        {"mean", summary.mean},
        {"p50", summary.p50},
        {"p90", summary.p90},
        {"p99", summary.p99},
        {"max", summary.max}}},
      {"stddev_ms", summary.stddev},
      {"spread", summary.spread},
      {"drift", summary.drift},
      {"outliers", summary.outliers},
      {"iterations", samples.size()},
      {"warmup", measurement.warmup},
      {"streams", settings.streams},
      {"throughput_per_s", 1000 * samples.size() / measurement.wall_ms},
      {"peak_memory_mb", peak_memory_mb},
  });
  if (IsEmulated())
    return AddWarnings(report,
                       {{"emulated", "These times are an emulator's. They say nothing of the real CPU's speed."}});
  AddWarnings(report, measurement.warnings);
  AddWarnings(report, WarningsFor(samples, summary));
  const int cores = CountCores(settings.Cpus());
  if (const int threads = settings.ThreadCount() * settings.streams; threads > cores) {
    AddWarnings(report, {{"oversubscribed",
                          Format("%d threads share %d cores. Lower --threads or --streams.", threads, cores)}});
  }
  if (Manifest().at("blas") == "kml" && !report.value("standalone", false)) {
    AddWarnings(report,
                {{"kml_license", "KML's licence may forbid publishing these figures without Huawei's consent."}});
  }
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
