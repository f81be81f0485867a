#include "reader/respell.h"

#include <algorithm>
#include <set>

namespace torchrun::exported {
namespace {

using NamedArguments = std::vector<std::pair<std::string, Argument>>;

void AddNames(const Argument& argument, std::set<std::string>& names) {
  if (argument.IsName()) names.insert(argument.text);
  for (const Argument& item : argument.items) AddNames(item, names);
}

void RespellStep(Step& step) {
  const auto is = [&](const char* name) { return step.target == std::string("torch.ops.aten.") + name; };
  const auto become = [&](const char* name, NamedArguments inputs) {
    step.target = std::string("torch.ops.aten.") + name;
    step.inputs = std::move(inputs);
    step.outputs.resize(1);
  };
  const NamedArguments& given = step.inputs;
  const auto with_false = [&](std::initializer_list<const char*> flags) {
    NamedArguments all = given;
    for (const char* flag : flags) all.emplace_back(flag, Argument{Argument::kBool});
    return all;
  };
  if (is("native_layer_norm.default")) become("layer_norm.default", given);
  if (is("_fused_rms_norm.default")) become("rms_norm.default", given);
  if (is("max_pool2d_with_indices.default")) become("max_pool2d.default", given);
  if (is("_native_batch_norm_legit_no_training.default"))
    become("batch_norm.default", with_false({"training", "cudnn_enabled"}));
  if (is("native_group_norm.default") && given.size() == 8)  // it takes only some layouts
    become("group_norm.default", {given[0], given[1], given[2], {"num_groups", given[6].second}, given[7]});
  if (is("_softmax.default") && given.size() == 3 && given[2].second.kind == Argument::kBool &&
      !given[2].second.integer)
    become("softmax.int", {given[0], given[1]});
}

}  // namespace

void Respell(Graph& graph) {
  std::set<std::string> used;
  for (const Argument& output : graph.outputs) AddNames(output, used);
  for (Step& step : graph.steps) {
    for (auto& input : step.inputs) {
      AddNames(input.second, used);
      if (input.second.graph) Respell(*input.second.graph);
    }
  }
  const auto is_used = [&](const Argument& output) { return used.count(output.text) > 0; };
  for (Step& step : graph.steps) {
    if (!step.outputs.empty() && step.outputs[0].kind == Argument::kTensor &&
        std::none_of(step.outputs.begin() + 1, step.outputs.end(), is_used))
      RespellStep(step);
  }
}

}  // namespace torchrun::exported
