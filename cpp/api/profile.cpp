#include "api/profile.h"

#include <ATen/record_function.h>

#include <map>

#include "base/text.h"
#include "session/timing/measure.h"

namespace torchrun {
namespace {

constexpr int kProfileWarmup = 3, kLeastProfiledCalls = 3, kMostProfiledCalls = 1000;
constexpr double kProfileMs = 1000;
constexpr size_t kMostTraceEvents = 50'000;
constexpr char kFallbackScope[] = "cpu_fallback ";  // and the operator's name, as a backend records it

// Observes the operators that this thread calls, for as long as it exists.
class Recorder {
 public:
  struct Total {
    int64_t calls = 0;
    double ms = 0;
  };

  using Totals = std::map<std::string, Total>;

  Recorder(bool keeps_events, const Device* device) : keeps_events_(keeps_events), device_(device) {
    current_ = this;
    handle_ = at::addThreadLocalCallback(at::RecordFunctionCallback(Enter, Leave).scopes({at::RecordScope::FUNCTION}));
    fallback_handle_ = at::addThreadLocalCallback(
        at::RecordFunctionCallback(EnterScope, LeaveScope).scopes({at::RecordScope::USER_SCOPE}));
  }

  ~Recorder() {
    at::removeCallback(handle_);
    at::removeCallback(fallback_handle_);
    current_ = nullptr;
  }

  template <typename Work>
  double TimeCall(const Work& work) {
    const double start = NowMs();
    recording_ = true;
    work();
    recording_ = false;
    const double elapsed = NowMs() - start;
    AddEvent("call", start, elapsed);
    return elapsed;
  }

  const Totals& totals() const { return totals_; }
  const Totals& fallbacks() const { return fallbacks_; }
  Json Trace() const { return {{"displayTimeUnit", "ms"}, {"traceEvents", events_}}; }

 private:
  static std::unique_ptr<at::ObserverContext> Enter(const at::RecordFunction&) {
    if (current_ && current_->depth_++ == 0) current_->entered_ms_ = NowMs();
    return nullptr;
  }

  static void Leave(const at::RecordFunction& call, at::ObserverContext*) {
    if (!current_ || --current_->depth_ > 0 || !current_->recording_) return;
    current_->AwaitDevice();
    const double elapsed = NowMs() - current_->entered_ms_;
    Total& total = current_->totals_[call.name()];
    ++total.calls;
    total.ms += elapsed;
    current_->AddEvent(call.name(), current_->entered_ms_, elapsed);
  }

  struct Started : at::ObserverContext {
    double ms = NowMs();
  };

  static std::unique_ptr<at::ObserverContext> EnterScope(const at::RecordFunction& scope) {
    if (!current_ || !StartsWith(scope.name(), kFallbackScope)) return nullptr;
    current_->AwaitDevice();
    return std::make_unique<Started>();
  }

  static void LeaveScope(const at::RecordFunction& scope, at::ObserverContext* started) {
    if (!started || !current_ || !current_->recording_) return;
    Total& total = current_->fallbacks_[scope.name() + sizeof kFallbackScope - 1];
    ++total.calls;
    total.ms += NowMs() - static_cast<Started*>(started)->ms;
  }

  // Or an operator's work would be charged to whichever one next waits for it.
  void AwaitDevice() const {
    if (device_) device_->Synchronize();
  }

  void AddEvent(const char* name, double start_ms, double elapsed_ms) {
    if (!keeps_events_ || events_.size() >= kMostTraceEvents) return;
    events_.push_back({{"name", name},
                       {"ph", "X"},
                       {"pid", 0},
                       {"tid", 0},
                       {"ts", 1000 * (start_ms - origin_ms_)},
                       {"dur", 1000 * elapsed_ms}});
  }

  static inline thread_local Recorder* current_ = nullptr;

  const bool keeps_events_;
  const Device* const device_;
  const double origin_ms_ = NowMs();
  at::CallbackHandle handle_, fallback_handle_;
  bool recording_ = false;
  int depth_ = 0;
  double entered_ms_ = 0;
  Totals totals_, fallbacks_;
  Json events_ = Json::array();
};

Json Ranked(const Recorder::Totals& totals, int64_t calls, double total_ms) {
  std::vector<std::pair<std::string, Recorder::Total>> rows(totals.begin(), totals.end());
  std::sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) { return a.second.ms > b.second.ms; });
  Json operators = Json::array();
  for (const auto& [name, total] : rows) {
    operators.push_back({{"name", name},
                         {"calls", static_cast<double>(total.calls) / calls},
                         {"ms", total.ms / calls},
                         {"share", total.ms / total_ms}});
  }
  return operators;
}

}  // namespace

Json Profile(Session& session, const Settings& settings, const Stack& given) {
  const int threads = settings.ThreadCount();
  Routine& routine = session.Find(settings.method);
  const Stack arguments = routine.Placed(given);
  for (int64_t i = 0; i < std::max<int64_t>(1, settings.warmup.value_or(kProfileWarmup)); ++i)
    Routine::Turn(routine, threads, Routine::Purpose::kTrial).Call(arguments);

  Recorder recorder(settings.trace.has_value(), session.device());
  int64_t calls = 0;
  double total_ms = 0;
  const auto wants_more = [&] {
    if (settings.iterations) return calls < *settings.iterations;
    return calls < kLeastProfiledCalls || total_ms < (settings.duration ? 1000 * *settings.duration : kProfileMs);
  };
  for (; calls < kMostProfiledCalls && wants_more(); ++calls) {
    Routine::Turn turn(routine, threads, Routine::Purpose::kTrial);
    total_ms += recorder.TimeCall([&] { turn.Call(arguments); });
  }

  Json report = session.Describe(settings);
  report["profile"] = {{"total_ms", total_ms / calls},
                       {"iterations", calls},
                       {"emulated", report["emulated"]},
                       {"operators", Ranked(recorder.totals(), calls, total_ms)}};
  if (session.device()) report["profile"]["fallbacks"] = Ranked(recorder.fallbacks(), calls, total_ms);
  if (settings.trace) {
    report["trace"] = recorder.Trace();
    report["trace"]["otherData"] = {{"emulated", report["emulated"]}};
  }
  return report;
}

}  // namespace torchrun
