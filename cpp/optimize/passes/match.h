// Reading nodes and constants.
#pragma once

#include <torch/csrc/jit/ir/ir.h>

#include "kernels/strips.h"

namespace torchrun {

using GraphPtr = std::shared_ptr<torch::jit::Graph>;
using torch::jit::Node;
using torch::jit::Value;
using Kinds = std::initializer_list<std::string_view>;

bool Is(const Node* node, Kinds kinds);
// In program order.
std::vector<Node*> NodesOf(const GraphPtr& graph, Kinds kinds);
bool IsTensor(const Value* value);

bool IsConstant(const Value* value, const c10::IValue& expected);
std::optional<double> NumberConstant(const Value* value);
std::optional<std::vector<int64_t>> IntegersConstant(const Value* value);
// A dense fp32 tensor that is not empty. Otherwise undefined.
at::Tensor FloatConstant(const Value* value);
at::Tensor AsFloatWeight(const c10::IValue& constant);
// The items of a constant list, or of one that is built of constants.
std::optional<std::vector<c10::IValue>> ListConstant(const Value* value);

std::optional<kernels::Activation> MatchActivation(const Node* node);

// x * factor + addend, with one of each for each channel.
struct ChannelMap {
  at::Tensor factor, addend;
};

std::optional<ChannelMap> MatchBatchNorm(const Node* node);
// Of two tensors, with no factor.
bool IsPlainSum(const Node* node);

}  // namespace torchrun
