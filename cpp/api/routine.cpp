#include "api/routine.h"

#include "api/environment.h"
#include "base/model_file.h"
#include "base/text.h"
#include "lowering/model/release.h"
#include "plan/steps/cache.h"
#include "session/timing/measure.h"

namespace torchrun {

Stack Routine::Placed(const Stack& arguments) const {
  Stack placed = arguments;
  if (!instance_.device) return placed;
  for (c10::IValue& argument : placed)
    argument = MapTensors(argument, [](const at::Tensor& tensor) { return tensor.to(kBackendDevice); });
  return placed;
}

Routine::Turn::Turn(Routine& routine, int threads, Purpose purpose) : routine_(routine), purpose_(purpose) {
  UseThreads(threads);
  const State& state = routine.instance_.model.state();
  const bool writes = routine.method_.writes_state();
  if (!routine.ready_ || writes) {
    alone_ = std::unique_lock(routine.instance_.optimised.mutex());
  } else if (state.exists()) {
    among_readers_ = std::shared_lock(routine.instance_.optimised.mutex());
  }
  if (writes && purpose != Purpose::kAnswer && state.CanBeCopied()) rehearsal_.emplace(state);
}

c10::IValue Routine::Turn::Call(const Stack& arguments) {
  c10::IValue answer;
  try {
    answer =
        routine_.ready_ ? routine_.LaterCall(arguments) : routine_.FirstCall(arguments, purpose_ == Purpose::kRace);
  } catch (const std::exception& error) {
    throw routine_.Explain(error, arguments);
  }
  if (!routine_.instance_.model.state().exists() || !routine_.method_.returns_state()) return answer;
  return MapTensors(answer, [](const at::Tensor& tensor) { return tensor.clone(); });  // the next call changes that
}

c10::IValue Routine::FirstCall(const Stack& arguments, bool races) {
  std::optional<c10::IValue> answer;
  if (settings_.optimize == "auto" && !instance_.device) {
    const auto [plain, planned] = instance_.optimised.Optimise(method_, settings_, arguments, races);
    answer = planned ? planned : plain;
    ready_ = answer.has_value();
    if (answer && method_.writes_state()) return LaterCall(arguments);  // those so far ran on copies of the state
  }
  if (answer) return *answer;
  const double start = NowMs();
  answer = LaterCall(arguments);
  first_run_ms_ = NowMs() - start;
  ready_ = true;
  return *answer;
}

c10::IValue Routine::LaterCall(const Stack& arguments) const {
  std::optional<State::Checkpoint> before;
  if (method_.writes_state() && WritesCache()) before.emplace(instance_.model.state());
  try {
    c10::IValue answer = instance_.optimised.Call(method_, method_.WithCopies(Placed(arguments)));
    if (instance_.device) instance_.device->Synchronize();
    return answer;
  } catch (...) {
    if (before) before->Restore();
    throw;
  }
}

bool Routine::WritesCache() const {
  const Choice& choice = instance_.optimised.ChoiceFor(method_);
  return choice.planned && choice.planned->writes_cache();
}

Error Routine::Explain(const std::exception& error, const Stack& arguments) const {
  if (const auto* ours = dynamic_cast<const Error*>(&error)) return *ours;
  if (auto refusal = OfNewerPyTorchIn(error.what())) return *refusal;
  const std::string cause =
      "The model fails on (" + Join(DescribeArguments(arguments), ", ") + "): " + Condense(error.what());
  if (IsOutOfMemory(error)) return BadInput(cause, "Use a smaller input.", code::kOutOfMemory);
  if (const auto past = WritesCache() ? plan::AsPastTheEnd(cause) : std::nullopt) return *past;
  if (instance_.device)
    return BadInput(cause,
                    "If it runs without --device, `torchpkg backend test " + settings_.device + "` may name the fault.",
                    code::kBadArguments);
  if (const std::string& saved_by = instance_.model.saved_by(); MayFailForItsRelease(error, saved_by)) {
    return OfNewerPyTorch(
        "The arguments suit the file, but a newer PyTorch than this SDK's " TORCH_VERSION " saved it. " + cause,
        saved_by);
  }
  const auto& example = method_.example();
  const char* made =
      instance_.model.format() == std::string("torchscript") ? "; it was traced with " : "; it was exported with ";
  return BadInput(cause,
                  "Its signature is " + method_.Signature() +
                      (example ? made + Join(DescribeArguments(example->arguments), ", ") : "") +
                      ". Match its shapes and types; --input x.npy:float32 converts a file.",
                  code::kBadArguments);
}

Json DescribeChoice(const Choice& choice, const std::string& precision) {
  Json dropped = Json::array();
  for (const auto& [name, reason] : choice.dropped) dropped.push_back({{"name", name}, {"reason", reason}});
  const Census census = choice.planned ? choice.planned->census() : Census();
  Json layers = Json::array(), left = Json::array();
  for (const LayerRecord& layer : census.layers) layers.push_back(layer.Describe());
  for (const auto& [name, count] : census.left_to_libtorch)
    left.push_back({{"name", name},
                    {"calls", count.calls},
                    {"items_read", count.items_read},
                    {"items_written", count.items_written}});
  return {{"applied", choice.planned ? choice.planned->applied() : Names()},
          {"dropped", dropped},
          {"speedup", choice.speedup ? Json(*choice.speedup) : Json()},
          {"speedup_of", !choice.speedup ? Json() : Json(choice.has_raced ? "steady calls" : "first calls")},
          {"layers", layers},
          {"left_to_libtorch", left},
          {"precision", precision},
          {"max_abs_error", choice.comparison.max_abs()},
          {"relative_error", choice.comparison.relative()}};
}

void Routine::AddTo(Json& report) const {
  if (!ready_) return;
  const Choice& choice = instance_.optimised.ChoiceFor(method_);
  report.update({{"optimize_ms", choice.optimize_ms},
                 {"first_run_ms", std::max(first_run_ms_, choice.first_run_ms)},
                 {"optimization", DescribeChoice(choice, settings_.precision)}});
  AddWarnings(report, choice.warnings);
}

}  // namespace torchrun
