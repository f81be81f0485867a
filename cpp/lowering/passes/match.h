// Reading nodes and constants.
#pragma once

#include "kernels/strips.h"
#include "lowering/model/graph_walk.h"

namespace torchrun {

bool IsConstant(const Value* value, const c10::IValue& expected);
std::optional<double> NumberConstant(const Value* value);
std::optional<std::vector<int64_t>> IntegersConstant(const Value* value);
// A dense fp32 tensor that is not empty. Otherwise undefined.
at::Tensor FloatConstant(const Value* value);
at::Tensor AsFloatWeight(const c10::IValue& constant);
// The items of a constant list, or of one that is built of constants.
std::optional<std::vector<c10::IValue>> ListConstant(const Value* value);

// Of a convolution. Nothing if it is only known as the graph runs.
std::optional<bool> IsTransposed(const Node* convolution);

std::optional<kernels::Activation> MatchActivation(const Node* node);

// x * factor + addend, with one of each for each channel.
struct ChannelMap {
  at::Tensor factor, addend;
};

std::optional<ChannelMap> MatchBatchNorm(const Node* node);
// "add", "mul" or "div", as libtorch has it or as RemoveWrites leaves its in-place form.
bool IsArithmetic(const Node* node, std::string_view name);
// Of a dtype argument.
bool IsFloatType(const Value* type);
// What aten::to or _to_copy converts to, where it names a type and no other device. Nothing for null.
std::optional<at::ScalarType> CastType(const Node* node);
inline bool IsByte(std::optional<at::ScalarType> type) { return type == at::kChar || type == at::kByte; }
// Whether it gives its first input's items in their order, in another shape.
bool IsReshape(const Node* node);
// Of a matrix.
bool IsTransposition(const Node* node);
// Null unless exactly one node reads it, once.
Node* OnlyUser(const Value* value);
// Of a node's first two inputs, the one that is not `known`. Null if neither is that.
Value* OtherOperand(const Node* node, const Value* known);
// The x of a value that is x + number, x * number or x ** number, for an `operation` of "add", "mul" or "pow".
Value* WithNumber(const Value* value, std::string_view operation, double number);
// Whether anything between these two nodes of a block may write to a tensor, other than the harmless nodes.
bool WritesBetween(const Node* earlier, const Node* later, const std::function<bool(const Node*)>& is_harmless = {});

// Of two tensors, with no factor.
bool IsPlainSum(const Node* node);

}  // namespace torchrun
