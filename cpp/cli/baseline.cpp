#include "cli/baseline.h"

#include <algorithm>

#include "base/json_file.h"
#include "base/machine/host.h"
#include "base/plan_header.h"
#include "cli/same_work.h"
#include "reader/zip.h"
#include "session/timing/measure.h"

namespace torchrun {
namespace {

constexpr char kSaveOne[] = "Save one with `torchrun-cpp MODEL --bench --json > SAVED.json`.";
constexpr size_t kMostReportMib = 64;
constexpr int kMostMeasurements = 4;
constexpr double kLengthening = 3, kLongestSeconds = 60, kLeastCalls = 10;
// Below this share of the baseline's error, a run's own adds just 5% to the interval.
constexpr double kNegligibleError = 1. / 3;

std::optional<Timing> TimingIn(const Json& report) {
  const Json median = At(report, "/latency_ms/p50"), spread = At(report, "/spread"), calls = At(report, "/iterations");
  if (!median.is_number() || !spread.is_number() || !calls.is_number()) return std::nullopt;
  if (median <= 0 || spread < 0 || calls < 1) return std::nullopt;
  const Json drift = At(report, "/drift");
  return Timing{median, spread, calls, drift.is_number() ? std::optional(drift.get<double>()) : std::nullopt};
}

Timing MeasuredTiming(const Json& report) {
  const auto timing = TimingIn(report);
  if (!timing) throw Failed("The calls were too short for this machine's clock.", "Measure a larger input.");
  return *timing;
}

bool Straddles(const Change& change, double limit) { return change.low <= limit && limit < change.high; }

// The option that makes the next measurement longer than the one in `report`.
std::string LongerThan(const Json& report, const Settings& settings) {
  const double calls = report["iterations"], seconds = calls / report["throughput_per_s"].get<double>();
  const double wanted = std::max(kLengthening, kLeastCalls * settings.streams / calls);
  const double factor = std::max(1.0, std::min({wanted, kLongestSeconds / seconds, kMostTimedCalls / calls}));
  if (!settings.duration) return Format("iterations=%.0f", factor * calls / settings.streams);
  return Format("duration=%g", std::min(factor * seconds, std::max(kLongestSeconds, *settings.duration)));
}

}  // namespace

Baseline::Baseline(const std::string& path)
    : path_(path), saved_(ReadJsonFile(path, "baseline", kMostReportMib, kSaveOne)) {
  const auto timing = TimingIn(saved_);
  if (!timing) throw BadInput(path + " is not a report of --bench: it has no median latency and spread.", kSaveOne);
  timing_ = *timing;
  if (const bool was_emulated = At(saved_, "/emulated") == true; was_emulated || IsEmulated()) {
    throw BadInput((was_emulated ? path + " was measured" : "This run is") +
                       " under an emulator, whose times say nothing of the real CPU.",
                   "Measure both on the machine that the SDK is for, or reach it with --host.");
  }
}

void Baseline::Judge(Json& report, const Settings& settings, const MeasureAgain& measure_again) const {
  if (saved_.contains("n") != report.contains("n"))
    throw BadInput("Of this run and " + path_ + ", one measures a model and the other --gemm.", kSaveOne);
  const std::vector<Difference> differences = DifferencesFrom(saved_, report);
  const bool is_same_work =
      std::none_of(differences.begin(), differences.end(), [](const Difference& each) { return each.is_other_work; });
  const bool is_gate = settings.max_regression.has_value();
  const double limit = settings.max_regression.value_or(0);

  Timing timing = MeasuredTiming(report);
  int measurements = 1;
  while (is_gate && is_same_work && Straddles(ChangeOfMedian(timing_, timing), limit)) {
    const bool can_narrow = measurements == 1 || ErrorOfMedian(timing) > kNegligibleError * ErrorOfMedian(timing_);
    if (!can_narrow || measurements == kMostMeasurements) break;
    Json longer = measure_again(LongerThan(report, settings));
    longer.erase("settings");  // they stay as they were given
    report.update(longer);
    timing = MeasuredTiming(report);
    ++measurements;
  }

  const Change change = ChangeOfMedian(timing_, timing);
  report["baseline"] = {{"file", path_},
                        {"p50_ms", timing_.median},
                        {"change_percent", change.percent},
                        {"low_percent", change.low},
                        {"high_percent", change.high},
                        {"max_regression", is_gate ? Json(limit) : Json()},
                        {"same_work", is_same_work},
                        {"measurements", measurements},
                        {"undecided", Straddles(change, limit)},
                        {"passed", !is_gate || (is_same_work && change.high <= limit)}};
  const auto warn = [&](const std::string& code, const std::string& message) {
    report["warnings"].push_back({{"code", code}, {"message", message}});
  };
  for (const Difference& each : differences) warn(each.code, each.message);
  if (is_gate && !is_same_work) {
    warn("baseline_other_work",
         "The baseline measured other work, so the gate cannot pass. Run as it was run, or save a new one.");
  } else if (is_gate && Straddles(change, limit)) {
    warn(
        "baseline_undecided",
        Format("After %d measurements, noise leaves the gate undecided: the change is between %+.1f%% and %+.1f%%, and "
               "the limit is %g%%. %s on an idle machine, or raise the limit.",
               measurements, change.low, change.high, limit,
               ErrorOfMedian(timing_) > ErrorOfMedian(timing) ? "Save the baseline again with a longer --duration"
                                                              : "Measure"));
  }
}

std::string ModelChecksum(const std::string& path) {
  if (const std::optional<PlanHeader> plan = PeekAtPlan(path)) return Format("%08x", plan->checksum);
  const Zip archive(path);
  uint32_t checksum = 0;
  for (const auto& [name, member] : archive.members()) {
    // These record where and when the model was saved.
    if (EndsWith(name, ".debug_pkl") || EndsWith(name, "serialization_id")) continue;
    checksum = Crc32(name + Format(" %u %zu", member.crc, static_cast<size_t>(member.size)), checksum);
  }
  return Format("%08x", checksum);
}

}  // namespace torchrun
