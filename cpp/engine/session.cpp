#include "engine/session.h"

#include <ATen/Context.h>
#include <malloc.h>

#include "common/host.h"
#include "common/measure.h"
#include "common/model_file.h"
#include "common/text.h"
#include "engine/environment.h"

namespace torchrun {

constexpr double kSlowestRacedMs = 2000;  // a race calls the plain model five more times

Session::Session(Settings settings)
    : settings_(std::move(settings)),
      threads_(settings_.ThreadCount()),
      opened_at_ms_(NowMs()),
      device_(settings_.device.empty() ? nullptr : std::make_unique<Device>(settings_.device)),
      model_(settings_),
      load_ms_(NowMs() - opened_at_ms_) {
  CheckRewriteNames(settings_);
  if (!settings_.onednn) at::globalContext().setUserEnabledMkldnn(false);
}

Stack Session::Placed(const Stack& arguments) const {
  Stack placed = arguments;
  if (!device_) return placed;
  for (c10::IValue& argument : placed)
    argument = MapTensors(argument, [](const at::Tensor& tensor) { return tensor.to(kBackendDevice); });
  return placed;
}

c10::IValue Session::Call(const Stack& arguments, int threads) {
  UseThreads(threads);
  std::unique_lock<std::mutex> lock(mutex_, std::defer_lock);
  if (!ready_ || model_.keeps_state()) lock.lock();
  if (!ready_) return FirstCall(arguments, /*races=*/false);
  if (!choice_.variant) return CallPlain(arguments);
  try {
    return choice_.variant->Call(arguments);
  } catch (const std::exception& error) {
    if (!model_.CanBeCalled()) throw Explain(error, arguments);
    // The plain model either copes with this input, or says why not in the user's own terms.
    return CallPlain(arguments);
  }
}

void Session::Prepare(const Stack& arguments, int threads) {
  UseThreads(threads);
  const std::lock_guard<std::mutex> lock(mutex_);
  if (!ready_) FirstCall(arguments, /*races=*/true);
}

c10::IValue Session::FirstCall(const Stack& arguments, bool races) {
  const bool optimises = settings_.optimize == "auto" && !device_;
  // The reference is exact fp32, and so is what is held against it.
  std::optional<WithoutOneDnn> exact;
  if (optimises && !model_.keeps_state() && AsksForFastMath()) exact.emplace();
  const double start = NowMs();
  c10::IValue answer = CallPlain(arguments);
  first_run_ms_ = NowMs() - start;
  if (optimises) {
    choice_ = Choose(model_, settings_, arguments, answer);
    optimize_ms_ = NowMs() - start - first_run_ms_;
  }
  if (exact) {
    exact.reset();
    choice_.warnings.push_back(
        {"fast_math", "DNNL_DEFAULT_FPMATH_MODE lowers the precision of what is left to oneDNN."});
  }
  if (choice_.variant) {
    answer = std::move(choice_.answer);
    if (!IsEmulated()) MeasureSpeedup(arguments, races && first_run_ms_ < kSlowestRacedMs);
    first_run_ms_ = choice_.first_run_ms;
    model_.ReleaseWeights();
  }
  if (optimises) malloc_trim(0);  // what was freed lay between blocks that stay
  ready_ = true;
  return answer;
}

void Session::MeasureSpeedup(const Stack& arguments, bool races) {
  choice_.speedup = first_run_ms_ / choice_.first_run_ms;
  if (!races) return;
  try {
    choice_.speedup = Race(model_, *choice_.variant, arguments);
    has_raced_ = true;
  } catch (const std::exception& error) {
    if (!IsOutOfMemory(error)) throw;
  }
  if (has_raced_ && settings_.precision != "fp32" && *choice_.speedup < 1)
    choice_.warnings.push_back({"slow_precision", settings_.precision + " is slower than plain fp32 here. Use fp32."});
}

c10::IValue Session::CallPlain(const Stack& arguments) const try {
  if (!device_) return model_.Call(arguments);
  c10::IValue answer = model_.Call(Placed(arguments));
  device_->Synchronize();
  return answer;
} catch (const std::exception& error) {
  throw Explain(error, arguments);
}

Error Session::Explain(const std::exception& error, const Stack& arguments) const {
  const std::string cause = Condense(error.what());
  const auto& traced = model_.traced_arguments();
  std::string next_step = "Its signature is " + model_.Signature() +
                          (traced ? "; it was traced with " + Join(DescribeArguments(*traced), ", ") : "") +
                          ". Match its shapes and types; --input x.npy:float32 converts a file.";
  if (device_)
    next_step = "If it runs without --device, `torchpkg backend test " + settings_.device + "` may name the fault.";
  if (Contains(cause, "allocate")) next_step = "Use a smaller input.";
  return BadInput("The model fails on (" + Join(DescribeArguments(arguments), ", ") + "): " + cause, next_step);
}

Json Session::DescribeChoice() const {
  Json dropped = Json::array();
  for (const auto& [name, reason] : choice_.dropped) dropped.push_back({{"name", name}, {"reason", reason}});
  Json layers = Json::array(), left = Json::array();
  for (const Census::Entry& layer : choice_.census.layers) {
    layers.push_back({{"name", layer.name},
                      {"operation", layer.operation},
                      {"kernel", layer.kernel},
                      {"shape", layer.shape},
                      {"work", layer.split.work},
                      {"tasks", layer.split.tasks},
                      {"balance", layer.split.balance}});
  }
  for (const auto& [name, calls] : choice_.census.left_to_libtorch) left.push_back({{"name", name}, {"calls", calls}});
  return {{"applied", choice_.variant ? choice_.variant->applied() : Names()},
          {"dropped", dropped},
          {"speedup", choice_.speedup ? Json(*choice_.speedup) : Json()},
          {"speedup_of", !choice_.speedup ? Json() : Json(has_raced_ ? "steady calls" : "first calls")},
          {"layers", layers},
          {"left_to_libtorch", left},
          {"precision", settings_.precision},
          {"max_abs_error", choice_.comparison.max_abs()},
          {"relative_error", choice_.comparison.relative()}};
}

Json Session::Describe(const Settings& settings) const {
  Json report = {{"model", model_.name()}, {"signature", model_.Signature()}, {"load_ms", load_ms_}};
  report.update(Context(settings));
  if (device_) report["device"] = device_->Describe();
  AddWarnings(report, model_.warnings());
  if (settings_.tuned) AddWarnings(report, settings_.tuned->WarningsFor(report));
  if (ready_) {
    report.update({{"optimize_ms", optimize_ms_}, {"first_run_ms", first_run_ms_}, {"optimization", DescribeChoice()}});
    AddWarnings(report, choice_.warnings);
  }
  return report;
}

void AddWarnings(Json& report, const std::vector<Warning>& warnings) {
  if (!report.contains("warnings")) report["warnings"] = Json::array();
  for (const auto& [code, message] : warnings) report["warnings"].push_back({{"code", code}, {"message", message}});
}

}  // namespace torchrun
