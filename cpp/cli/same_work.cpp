#include "cli/same_work.h"

#include <filesystem>

#include "base/text.h"

namespace torchrun {
namespace {

struct Trait {
  const char *place, *title, *code;
  // As JSON, what a report means by leaving it out. Without this, a report must have it.
  const char* if_absent = nullptr;
};

constexpr Trait kTraitsOfWork[] = {
    {"/cpu/name", "CPU", "baseline_cpu"},
    {"/settings/device", "--device", "baseline_cpu", "\"\""},
    {"/settings/cpus", "--cpus", "baseline_cpu", "[]"},
    {"/settings/numa_node", "--numa-node", "baseline_cpu", "null"},
    {"/n", "--gemm size", "baseline_model"},
    {"/settings/method", "method", "baseline_model"},
    {"/settings/mode", "--mode", "baseline_model", "\"eval\""},
    {"/inputs", "input", "baseline_inputs"},
    {"/generation/prompt_tokens", "--prompt-tokens", "baseline_inputs", "null"},
    {"/generation/tokens", "--generate", "baseline_inputs", "null"},
    {"/threads", "thread count", "baseline_threads"},
    {"/streams", "stream count", "baseline_threads"},
    {"/settings/precision", "precision", "baseline_precision"},
    {"/settings/keep_fp32", "--keep-fp32", "baseline_precision", "[]"},
    {"/settings/environment/DNNL_DEFAULT_FPMATH_MODE", "DNNL_DEFAULT_FPMATH_MODE", "baseline_precision", "null"},
    {"/settings/environment/ONEDNN_DEFAULT_FPMATH_MODE", "ONEDNN_DEFAULT_FPMATH_MODE", "baseline_precision", "null"},
    {"/settings/optimize", "--optimize", "baseline_settings"},
    {"/settings/rewrites", "--rewrites", "baseline_settings", "[]"},
    {"/settings/onednn", "--onednn", "baseline_settings", "true"},
    {"/settings/huge_pages", "--huge-pages", "baseline_settings", "false"},
};

Json TraitIn(const Json& report, const Trait& trait) {
  const Json found = At(report, trait.place);
  return found.is_null() && trait.if_absent ? Json::parse(trait.if_absent) : found;
}

std::string ModelNameIn(const Json& report) {
  const Json model = At(report, "/model");
  return model.is_string() ? std::filesystem::path(model.get<std::string>()).filename().string() : "";
}

Json OutputShapesIn(const Json& report) {
  Json shapes;
  for (const Json& output : At(report, "/outputs")) shapes.push_back(At(output, "/shape"));
  return shapes;
}

bool AreKnownToDiffer(const Json& before, const Json& now) {
  return !before.is_null() && !now.is_null() && before != now;
}

std::string Contrast(const char* title, const Json& before, const Json& now) {
  return Format("The baseline's %s was ", title) + Dump(before) + "; now it is " + Dump(now) + ".";
}

}  // namespace

Json At(const Json& report, const char* place) {
  const Json::json_pointer pointer(place);
  return report.contains(pointer) ? report.at(pointer) : Json();
}

std::vector<Difference> DifferencesFrom(const Json& baseline, const Json& report) {
  std::vector<Difference> differences;
  for (const Trait& trait : kTraitsOfWork) {
    const Json before = TraitIn(baseline, trait), now = TraitIn(report, trait);
    if (before == now) continue;
    const bool is_missing = before.is_null() && !trait.if_absent;
    differences.push_back(
        {trait.code,
         is_missing ? Format("The baseline does not give its %s.", trait.title) : Contrast(trait.title, before, now),
         true});
  }
  // A model's next version may have a new name. With outputs of other shapes as well, it is another model.
  if (const std::string before = ModelNameIn(baseline), now = ModelNameIn(report); before != now) {
    const bool is_other_work = before.empty() || Contains(before + now, "::") ||  // an operator has no versions
                               AreKnownToDiffer(OutputShapesIn(baseline), OutputShapesIn(report));
    differences.push_back({"baseline_model", Contrast("model", before, now), is_other_work});
  }
  for (const auto& [place, title] : {std::pair("/model_checksum", "model checksum"), {"/signature", "signature"}}) {
    const Json before = At(baseline, place), now = At(report, place);
    if (AreKnownToDiffer(before, now)) differences.push_back({"baseline_model", Contrast(title, before, now), false});
  }
  return differences;
}

}  // namespace torchrun
