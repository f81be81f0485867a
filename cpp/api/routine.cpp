#include "api/routine.h"

#include <malloc.h>

#include "api/environment.h"
#include "base/machine/host.h"
#include "base/model_file.h"
#include "base/text.h"
#include "lowering/model/release.h"
#include "session/timing/measure.h"

namespace torchrun {

constexpr double kSlowestRacedMs = 2000;  // a race calls the plain model five more times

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
    alone_ = std::unique_lock(routine.instance_.mutex);
  } else if (state.exists()) {
    among_readers_ = std::shared_lock(routine.instance_.mutex);
  }
  if (writes && purpose != Purpose::kAnswer && state.CanBeCopied()) rehearsal_.emplace(state);
}

c10::IValue Routine::Turn::Call(const Stack& arguments) {
  c10::IValue answer =
      routine_.ready_ ? routine_.LaterCall(arguments) : routine_.FirstCall(arguments, purpose_ == Purpose::kRace);
  if (!routine_.instance_.model.state().exists()) return answer;
  // It may be the state itself, which the next call changes.
  return MapTensors(answer, [](const at::Tensor& tensor) { return tensor.clone(); });
}

c10::IValue Routine::LaterCall(const Stack& arguments) const {
  if (!choice_.variant) return CallPlain(arguments);
  try {
    return choice_.variant->Call(arguments);
  } catch (const std::exception& error) {
    if (method_.writes_state() || !instance_.model.CanBeCalled()) throw Explain(error, arguments);
    // The plain model either copes with this input, or says why not in the user's own terms.
    return CallPlain(arguments);
  }
}

c10::IValue Routine::FirstCall(const Stack& arguments, bool races) {
  const bool optimises = settings_.optimize == "auto" && !instance_.device;
  c10::IValue answer;
  if (optimises && ObstacleTo(method_).empty()) {
    answer = Optimise(arguments);
    if (choice_.variant) {
      if (!IsEmulated()) MeasureSpeedup(arguments, races && first_run_ms_ < kSlowestRacedMs);
      first_run_ms_ = choice_.first_run_ms;
      if (!instance_.has_been_called) instance_.model.ReleaseWeights();
    }
    if (method_.writes_state()) answer = LaterCall(arguments);  // those so far ran on copies of the state
    malloc_trim(0);                                             // what was freed lay between blocks that stay
  } else {
    if (optimises) choice_ = Choose(method_, settings_, arguments, {});
    const double start = NowMs();
    answer = CallPlain(arguments);
    first_run_ms_ = NowMs() - start;
  }
  instance_.has_been_called = true;
  ready_ = true;
  return answer;
}

c10::IValue Routine::Optimise(const Stack& arguments) {
  // The reference is exact fp32, and so is what is held against it.
  std::optional<WithoutOneDnn> exact;
  if (AsksForFastMath()) exact.emplace();
  const double start = NowMs();
  c10::IValue expected;
  try {
    expected = Observe(method_, method_, arguments);
  } catch (const std::exception& error) {
    throw Explain(error, arguments);
  }
  first_run_ms_ = NowMs() - start;
  choice_ = Choose(method_, settings_, arguments, expected);
  optimize_ms_ = NowMs() - start - first_run_ms_;
  if (exact)
    choice_.warnings.push_back(
        {"fast_math", "DNNL_DEFAULT_FPMATH_MODE lowers the precision of what is left to oneDNN."});
  return choice_.variant ? std::move(choice_.answer) : std::move(expected);
}

void Routine::MeasureSpeedup(const Stack& arguments, bool races) {
  choice_.speedup = first_run_ms_ / choice_.first_run_ms;
  if (!races) return;
  try {
    choice_.speedup = Race(method_, *choice_.variant, arguments);
    has_raced_ = true;
  } catch (const std::exception& error) {
    if (!IsOutOfMemory(error)) throw;
  }
  if (has_raced_ && settings_.precision != "fp32" && *choice_.speedup < 1)
    choice_.warnings.push_back({"slow_precision", settings_.precision + " is slower than plain fp32 here. Use fp32."});
}

c10::IValue Routine::CallPlain(const Stack& arguments) const try {
  if (!instance_.device) return method_.Call(arguments);
  c10::IValue answer = method_.Call(Placed(arguments));
  instance_.device->Synchronize();
  return answer;
} catch (const std::exception& error) {
  throw Explain(error, arguments);
}

Error Routine::Explain(const std::exception& error, const Stack& arguments) const {
  if (const auto* ours = dynamic_cast<const Error*>(&error)) return *ours;
  if (auto refusal = OfNewerPyTorchIn(error.what())) return *refusal;
  const std::string cause =
      "The model fails on (" + Join(DescribeArguments(arguments), ", ") + "): " + Condense(error.what());
  if (IsOutOfMemory(error)) return BadInput(cause, "Use a smaller input.", code::kOutOfMemory);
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

Json DescribeChoice(const Choice& choice, const std::string& precision, bool has_raced) {
  Json dropped = Json::array();
  for (const auto& [name, reason] : choice.dropped) dropped.push_back({{"name", name}, {"reason", reason}});
  Json layers = Json::array(), left = Json::array();
  for (const Census::Entry& layer : choice.census.layers) {
    layers.push_back({{"name", layer.name},
                      {"operation", layer.operation},
                      {"kernel", layer.kernel},
                      {"shape", layer.shape},
                      {"work", layer.split.work},
                      {"tasks", layer.split.tasks},
                      {"balance", layer.split.balance}});
  }
  for (const auto& [name, calls] : choice.census.left_to_libtorch) left.push_back({{"name", name}, {"calls", calls}});
  return {{"applied", choice.variant ? choice.variant->applied() : Names()},
          {"dropped", dropped},
          {"speedup", choice.speedup ? Json(*choice.speedup) : Json()},
          {"speedup_of", !choice.speedup ? Json() : Json(has_raced ? "steady calls" : "first calls")},
          {"layers", layers},
          {"left_to_libtorch", left},
          {"precision", precision},
          {"max_abs_error", choice.comparison.max_abs()},
          {"relative_error", choice.comparison.relative()}};
}

void Routine::AddTo(Json& report) const {
  if (!ready_) return;
  report.update({{"optimize_ms", optimize_ms_},
                 {"first_run_ms", first_run_ms_},
                 {"optimization", DescribeChoice(choice_, settings_.precision, has_raced_)}});
  AddWarnings(report, choice_.warnings);
}

void AddWarnings(Json& report, const std::vector<Warning>& warnings) {
  if (!report.contains("warnings")) report["warnings"] = Json::array();
  for (const auto& [code, message] : warnings) report["warnings"].push_back({{"code", code}, {"message", message}});
}

}  // namespace torchrun
