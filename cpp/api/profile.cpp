#include "api/profile.h"

#include <ATen/record_function.h>

#include "base/text.h"
#include "runtime/profiler.h"

namespace torchrun {
namespace {

constexpr char kFallbackScope[] = "cpu_fallback ";  // and the operator's name, as a backend records it

// Observes the operators that this thread calls, for as long as it exists.
class Recorder {
 public:
  Recorder(Profiler& profiler, const Device* device) : profiler_(profiler), device_(device) {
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

  // Copying the state for a trial is no part of the call.
  template <typename Work>
  double TimeCall(const Work& work) {
    const double start = NowMs();
    is_in_call_ = true;
    work();
    is_in_call_ = false;
    return NowMs() - start;
  }

 private:
  static std::unique_ptr<at::ObserverContext> Enter(const at::RecordFunction&) {
    if (current_ && current_->depth_++ == 0) current_->entered_ms_ = NowMs();
    return nullptr;
  }

  static void Leave(const at::RecordFunction& call, at::ObserverContext*) {
    if (!current_ || --current_->depth_ > 0 || !current_->is_in_call_) return;
    current_->AwaitDevice();
    current_->profiler_.AddOperator(call.name(), current_->entered_ms_);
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
    if (!started || !current_ || !current_->is_in_call_) return;
    current_->profiler_.AddFallback(scope.name() + sizeof kFallbackScope - 1, static_cast<Started*>(started)->ms);
  }

  // Or an operator's work would be charged to whichever one next waits for it.
  void AwaitDevice() const {
    if (device_) device_->Synchronize();
  }

  static inline thread_local Recorder* current_ = nullptr;

  Profiler& profiler_;
  const Device* const device_;
  at::CallbackHandle handle_, fallback_handle_;
  bool is_in_call_ = false;
  int depth_ = 0;
  double entered_ms_ = 0;
};

}  // namespace

Json Profile(Session& session, const Settings& settings, const Stack& given) {
  const int threads = settings.ThreadCount();
  Routine& routine = session.Find(settings.method);
  const Stack arguments = routine.Placed(given);
  if (!routine.is_ready()) Routine::Turn(routine, threads, Routine::Purpose::kTrial).Call(arguments);
  Profiler profiler(settings);
  Recorder recorder(profiler, session.device());
  profiler.Run([&] {
    Routine::Turn turn(routine, threads, Routine::Purpose::kTrial);
    return recorder.TimeCall([&] { turn.Call(arguments); });
  });
  Json report = session.Describe(settings);
  profiler.AddTo(report, session.device() != nullptr);
  return report;
}

}  // namespace torchrun
