// What the command line does with a model's outputs: summarise, save and compare them.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/settings.h"
#include "cli/output_file.h"
#include "torchrun.h"

namespace torchrun {

// A leaf of the returned tree. `name` is its place there, such as "output[1]['logits']".
struct Output {
  std::string name;
  torchrun_value value;
};

std::vector<Output> Leaves(const torchrun_result& result);
Json SummariseOutputs(const std::vector<Output>& outputs);

// These two take tensors and numbers, in order, and pass over strings and None.
void SaveOutputs(const std::vector<Output>& outputs, const std::string& folder);
Json CompareOutputs(const std::vector<Output>& outputs, const Settings& settings);

// Refuses an --output or a --trace that would overwrite what the command reads, or add to its data set.
void CheckOutputsSpareInputs(const Settings& settings);

}  // namespace torchrun
