#include "runtime/plan_handle.h"

namespace torchrun {
namespace {

class PlanHandle final : public torchrun_session {
 public:
  explicit PlanHandle(std::shared_ptr<PlanSession> session)
      : session_(std::move(session)), sequence_(session_->plan().model().first_state) {}
  PlanHandle(PlanHandle& other) : session_(other.session_), sequence_(other.sequence_) {}

  const Settings& settings() const override { return session_->settings(); }

  MethodSignature SignatureOf(const std::string& method) override { return session_->plan().Find(method).signature; }

  void Call(const char* name, Inputs inputs, Result& result, bool are_donated) override {
    const plan::SavedMethod& method = name ? session_->plan().Find(name) : session_->plan().Find(settings().method);
    OpenPlan::Request request{method, sequence_, session_->threads()};
    request.donates = are_donated;
    session_->Call(request, ToPlanArguments(inputs, method), result);
  }

  Json Serve(const std::string& command, const Settings& settings, Inputs inputs, Result& result) override {
    return session_->Serve(command, settings, sequence_, inputs, result);
  }

  std::unique_ptr<torchrun_session> Fork() override {
    RequireOwnState();
    return std::make_unique<PlanHandle>(*this);
  }

  void Reset() override {
    RequireOwnState();
    session_->plan().file().WhileUnchanged([&] {
      sequence_.Restart(session_->plan().model().first_state);
      return true;
    });
  }

 private:
  void RequireOwnState() const {
    if (session_->plan().model().carries_state) throw StateCannotBeCopied(settings().model);
  }

  const std::shared_ptr<PlanSession> session_;
  Sequence sequence_;
};

}  // namespace

std::unique_ptr<torchrun_session> HandleOf(std::shared_ptr<PlanSession> session) {
  return std::make_unique<PlanHandle>(std::move(session));
}

}  // namespace torchrun
