// The C++ interface.
#include <regex>

#include "api/plan_on_libtorch.h"
#include "base/error.h"
#include "base/model_file.h"
#include "library/optimized.h"
#include "lowering/model/load.h"
#include "torchpkg/optimize.h"

namespace torchrun {
namespace {

// The runner's messages name its flags.
std::string InTermsOfOptions(const std::string& text) {
  const std::string renamed = std::regex_replace(text, std::regex("--(precision|method|rewrites)\\b"), "Options::$1");
  return renamed + (Contains(text, "--load-library") ? " In C++, that is torchpkg::load's second argument."
                    : Contains(text, "--mode ")      ? " In C++, that is torchpkg::load's third argument."
                                                     : "");
}

torchpkg::Error Public(const Error& thrown) {
  const Error error = AtItsRoot(thrown);
  return torchpkg::Error(InTermsOfOptions(error.what()), error.code());
}

template <typename Work>
auto WithPublicErrors(const Work& work) try {
  return work();
} catch (const Error& error) {
  throw Public(error);
} catch (const std::exception& error) {
  throw Public(Error(TORCHRUN_FAILED, Condense(error.what()), IsOutOfMemory(error) ? code::kOutOfMemory : ""));
}

Settings SettingsFor(const torchpkg::Options& options) {
  std::vector<std::string> texts = {"method=" + options.method};
  if (!options.precision.empty()) texts.push_back("precision=" + options.precision);
  if (!options.rewrites.empty()) texts.push_back("rewrites=" + Join(options.rewrites, ","));
  if (!options.config.empty()) texts.push_back("config=" + options.config);
  Settings settings;
  settings.SetAll(texts);
  CheckRewriteNames(settings);
  return settings;
}

torchpkg::Report ReportOf(const Choice& choice, const std::string& precision, const std::vector<Warning>& warnings) {
  torchpkg::Report report;
  if (choice.planned) report.applied = choice.planned->applied();
  for (const auto& [name, reason] : choice.dropped) report.dropped.push_back({name, reason});
  for (const LayerRecord& layer : (choice.planned ? choice.planned->census() : Census()).layers)
    report.layers.push_back({layer.name, layer.operation, layer.kernel});
  for (const auto& [code, message] : warnings) report.warnings.push_back({code, message});
  report.precision = precision;
  report.max_abs_error = choice.comparison.max_abs();
  report.relative_error = choice.comparison.relative();
  Json document = {{"optimization", DescribeChoice(choice, precision)}};
  AddWarnings(document, warnings);
  report.json = Dump(document);
  return report;
}

}  // namespace
}  // namespace torchrun

torch::jit::Module torchpkg::load(const std::string& path, const std::vector<std::string>& libraries) {
  return load(path, libraries, "");
}

torch::jit::Module torchpkg::load(const std::string& path, const std::vector<std::string>& libraries,
                                  const std::string& mode) {
  return torchrun::WithPublicErrors([&] {
    const c10::InferenceMode ordinary_tensors(false);
    torchrun::Settings settings;
    if (!mode.empty()) settings.SetAll({"mode=" + mode});
    settings.model = path;
    settings.libraries = libraries;
    if (torchrun::PeekAtPlan(path)) return torchrun::ModuleOfPlan(settings);
    const torchrun::Loaded loaded = torchrun::Load(settings);
    for (const torchrun::Warning& warning : loaded.warnings) TORCH_WARN(warning.message);
    return loaded.module;
  });
}

torch::jit::Module torchpkg::optimize(const torch::jit::Module& model, const std::vector<c10::IValue>& example,
                                      const Options& options) {
  return torchrun::WithPublicErrors([&] {
    return torchrun::Optimized::Make(model, {torchrun::SettingsFor(options), torchrun::DeepCopy(example)},
                                     options.keep);
  });
}

torchpkg::Report torchpkg::report(const torch::jit::Module& model, const std::string& method) {
  using namespace torchrun;
  if (!model.find_method(method))
    throw torchpkg::Error("The model has no method '" + method + "'.\nName one that it has.", code::kUnknownMethod);
  Optimized* const behind = Optimized::Behind(model);
  if (behind) behind->FollowSource(*model._ivalue());
  const WatchedMethod* watched = behind ? behind->WatchedOf(method) : nullptr;
  if (!watched) return ReportOf(Choice(), "fp32", {});
  const Choice& choice = watched->choice();
  if (const std::string* changed = watched->FindChange(*model._ivalue()))
    return ReportOf(Choice(), "fp32", {ChangedAttribute(*changed)});
  return ReportOf(choice, behind->RequestFor(method)->settings.precision, choice.warnings);
}
