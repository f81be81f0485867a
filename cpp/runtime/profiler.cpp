#include "runtime/profiler.h"

#include "session/timing/measure.h"

namespace torchrun {
namespace {

constexpr int kProfileWarmup = 3, kLeastProfiledCalls = 3, kMostProfiledCalls = 1000;
constexpr double kProfileMs = 1000;
constexpr size_t kMostTraceEvents = 50'000;

}  // namespace

void Profiler::Run(const std::function<double()>& call) {
  for (int64_t i = 0; i < std::max<int64_t>(1, settings_.warmup.value_or(kProfileWarmup)); ++i) call();
  const auto wants_more = [&] {
    if (settings_.iterations) return all_.calls < *settings_.iterations;
    return all_.calls < kLeastProfiledCalls || all_.ms < (settings_.duration ? 1000 * *settings_.duration : kProfileMs);
  };
  origin_ms_ = NowMs();
  for (is_recording_ = true; all_.calls < kMostProfiledCalls && wants_more(); ++all_.calls) {
    const double elapsed = call();
    all_.ms += elapsed;
    AddEvent("call", NowMs() - elapsed, elapsed);
  }
  is_recording_ = false;
}

void Profiler::AddOperator(const std::string& name, double start_ms) {
  if (!is_recording_) return;
  const double elapsed = NowMs() - start_ms;
  ++operators_[name].calls;
  operators_[name].ms += elapsed;
  AddEvent(name, start_ms, elapsed);
}

void Profiler::AddFallback(const std::string& name, double start_ms) {
  if (!is_recording_) return;
  ++fallbacks_[name].calls;
  fallbacks_[name].ms += NowMs() - start_ms;
}

void Profiler::AddEvent(const std::string& name, double start_ms, double elapsed_ms) {
  if (!settings_.trace || events_.size() >= kMostTraceEvents) return;
  events_.push_back({{"name", name},
                     {"ph", "X"},
                     {"pid", 0},
                     {"tid", 0},
                     {"ts", 1000 * (start_ms - origin_ms_)},
                     {"dur", 1000 * elapsed_ms}});
}

Json Profiler::Ranked(const Totals& totals) const {
  std::vector<std::pair<std::string, Total>> rows(totals.begin(), totals.end());
  std::sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) { return a.second.ms > b.second.ms; });
  Json ranked = Json::array();
  for (const auto& [name, total] : rows) {
    ranked.push_back({{"name", name},
                      {"calls", static_cast<double>(total.calls) / all_.calls},
                      {"ms", total.ms / all_.calls},
                      {"share", total.ms / all_.ms}});
  }
  return ranked;
}

void Profiler::AddTo(Json& report, bool has_fallbacks) const {
  const bool is_emulated = report["emulated"];
  report["profile"] = {{"total_ms", all_.ms / all_.calls},
                       {"iterations", all_.calls},
                       {"emulated", is_emulated},
                       {"operators", Ranked(operators_)}};
  if (has_fallbacks) report["profile"]["fallbacks"] = Ranked(fallbacks_);
  if (settings_.trace)
    report["trace"] = {{"displayTimeUnit", "ms"}, {"traceEvents", events_}, {"otherData", {{"emulated", is_emulated}}}};
}

}  // namespace torchrun
