#include "cli/baseline.h"

#include <filesystem>

#include "common/host.h"
#include "common/json_file.h"
#include "model/reader/zip.h"

namespace torchrun {
namespace {

constexpr char kSaveOne[] = "Save one with `torchrun-cpp MODEL --bench --json > SAVED.json`.";
constexpr size_t kMostReportMib = 64;

struct Trait {
  const char *place, *title, *code;
};

// What a time depends on. A report from before a key existed is not held to it.
constexpr Trait kTraits[] = {
    {"/cpu/name", "CPU", "baseline_cpu"},
    {"/model", "model", "baseline_model"},
    {"/model_checksum", "model checksum", "baseline_model"},
    {"/signature", "signature", "baseline_model"},
    {"/n", "--gemm size", "baseline_model"},
    {"/inputs", "inputs", "baseline_inputs"},
    {"/threads", "thread count", "baseline_threads"},
    {"/streams", "stream count", "baseline_threads"},
    {"/settings/precision", "precision", "baseline_precision"},
};

Json At(const Json& report, const char* place) {
  const Json::json_pointer pointer(place);
  if (!report.contains(pointer)) return {};
  const Json& found = report.at(pointer);
  const bool is_path = place == std::string("/model") && found.is_string();
  return is_path ? Json(std::filesystem::path(found.get<std::string>()).filename().string()) : found;
}

std::optional<Timing> TimingIn(const Json& report) {
  const Json median = At(report, "/latency_ms/p50"), spread = At(report, "/spread"), calls = At(report, "/iterations");
  if (!median.is_number() || !spread.is_number() || !calls.is_number()) return std::nullopt;
  if (median <= 0 || spread < 0 || calls < 1) return std::nullopt;
  return Timing{median, spread, calls};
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

void Baseline::Judge(Json& report, std::optional<double> most_percent) const {
  const auto warn = [&](const char* code, const std::string& message) {
    report["warnings"].push_back({{"code", code}, {"message", message}});
  };
  if (saved_.contains("n") != report.contains("n"))
    throw BadInput("Of this run and " + path_ + ", one measures a model and the other --gemm.", kSaveOne);
  for (const Trait& trait : kTraits) {
    const Json before = At(saved_, trait.place), now = At(report, trait.place);
    if (!before.is_null() && !now.is_null() && before != now)
      warn(trait.code, Format("The baseline's %s was ", trait.title) + Dump(before) + "; now it is " + Dump(now) + ".");
  }
  const auto timing = TimingIn(report);
  if (!timing) throw Failed("The calls were too short for this machine's clock.", "Measure a larger input.");
  const Change change = ChangeOfMedian(timing_, *timing);
  const double limit = most_percent.value_or(0);
  const bool is_undecided = change.low <= limit && limit < change.high;
  report["baseline"] = {{"file", path_},
                        {"p50_ms", timing_.median},
                        {"change_percent", change.percent},
                        {"low_percent", change.low},
                        {"high_percent", change.high},
                        {"max_regression", most_percent ? Json(limit) : Json()},
                        {"undecided", is_undecided},
                        {"passed", !most_percent || change.percent <= limit}};
  if (is_undecided && most_percent) {
    warn("baseline_undecided", Format("Noise leaves the gate undecided: the change is between %+.1f%% and %+.1f%%, and "
                                      "the limit is %g%%. Measure both on an idle machine, or raise the limit.",
                                      change.low, change.high, limit));
  }
}

std::string ModelChecksum(const std::string& path) {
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
