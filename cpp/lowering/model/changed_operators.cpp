// tests/operator_samples finds these.
#include "lowering/model/changed_operators.h"

#include <ATen/ops/real.h>
#include <ATen/ops/result_type.h>
#include <ATen/ops/where.h>

#include <cmath>

#include "lowering/model/convert.h"

namespace torchrun {
namespace {

using Results = torch::jit::Stack;

constexpr double kLargestFloat8 = 448, kLargestHalf = 65504;

bool IsHalf(at::ScalarType type) { return type == at::kHalf || type == at::kBFloat16; }
const at::Tensor& Operand(const OldCall& call) { return call.arguments[0].toTensor(); }

// For an answer that was computed apart, of an operator that may write in place.
Results Delivered(const OldCall& call, const at::Tensor& result) {
  return {call.schema.is_mutable() ? Operand(call).copy_(result) : result};
}

// Computes in `wide` what is given in `narrow`.
Results InType(OldCall& call, at::ScalarType narrow, at::ScalarType wide) {
  const Results given = call.arguments;
  const bool is_norm = !call["eps"].isNone();
  const bool is_mixed = std::any_of(given.begin(), given.end(), [&](const c10::IValue& each) {
    return each.isTensor() && each.toTensor().defined() && each.toTensor().is_floating_point() &&
           each.toTensor().scalar_type() != narrow;
  });
  if (is_mixed && !is_norm) return call.Run();  // it promotes them itself
  for (c10::IValue& argument : call.arguments) {
    if (argument.isTensor() && argument.toTensor().defined() && argument.toTensor().scalar_type() == narrow)
      argument = argument.toTensor().to(wide);
  }
  Results results = call.Run();
  for (size_t i = 0; i < given.size(); ++i) {
    if (StartsWith(call.schema.arguments()[i].name(), "running_") && given[i].isTensor())
      given[i].toTensor().copy_(call.arguments[i].toTensor());
  }
  // A norm's statistics, which follow its result, have the type of its parameters.
  for (size_t i = 0; i < (is_mixed ? 1 : results.size()); ++i) {
    if (results[i].toTensor().scalar_type() == wide) results[i] = results[i].toTensor().to(narrow);
  }
  return results;
}

Results InFloat(OldCall& call) {
  const at::ScalarType type = Operand(call).scalar_type();
  return IsHalf(type) ? InType(call, type, at::kFloat) : call.Run();
}

// For those whose rounding in a half type chooses among elements, so that float32 would give another answer.
Results RefusedWithoutHalf(OldCall& call) try { return call.Run(); } catch (const c10::Error& error) {
  const at::ScalarType type = Operand(call).scalar_type();
  if (!IsHalf(type) || !Contains(error.what(), "not implemented for")) throw;
  throw OfNewerPyTorch("PyTorch " TORCH_VERSION " lacks " + call.schema.name() + " in " + NameOf(type) + ".");
}

Results InComplexDouble(OldCall& call) {
  return Operand(call).scalar_type() == at::kComplexFloat ? InType(call, at::kComplexFloat, at::kComplexDouble)
                                                          : call.Run();
}

// Two tensors are compared in the type that they promote to, all of whose numbers float32 has.
Results IsIn(OldCall& call) {
  if (!call.arguments[0].isTensor() || !call.arguments[1].isTensor()) return call.Run();
  const at::ScalarType type = at::result_type(Operand(call), call.arguments[1].toTensor());
  for (size_t i : {0, 1})
    call.arguments[i] = call.arguments[i].toTensor().to(type).to(IsHalf(type) ? at::kFloat : type);
  return call.Run();
}

// The squares, the default epsilon and the weighting are float32's, and the result has the input's type.
Results RmsNorm(OldCall& call) {
  const at::Tensor input = Operand(call);
  if (IsHalf(input.scalar_type())) call.arguments[0] = input.to(at::kFloat);
  return {call.Run()[0].toTensor().to(input.scalar_type())};
}

const char* DoubtRmsNorm(const OldCall& call) {
  const at::ScalarType type = Operand(call).scalar_type();
  if (IsHalf(type) && call["eps"].isNone()) return "Give the norm an eps";
  const bool widens =
      call["weight"].isTensor() && c10::promoteTypes(type, call["weight"].toTensor().scalar_type()) != type;
  return widens ? "Give the norm a weight of its input's type" : nullptr;
}

Results WithLongIndex(OldCall& call) {
  if (call["index"].toTensor().scalar_type() == at::kInt) call.Set("index", call["index"].toTensor().to(at::kLong));
  return call.Run();
}

Results TakeAlongDim(OldCall& call) {
  at::Tensor indices = call["indices"].toTensor();
  if (indices.scalar_type() == at::kInt) indices = indices.to(at::kLong);
  if (!call["dim"].isNone() && Operand(call).numel() > 0)
    indices = indices.remainder(Operand(call).size(call["dim"].toInt()));
  call.Set("indices", indices);
  return call.Run();
}

// NaN stays NaN.
Results SoftShrink(OldCall& call) {
  const at::Tensor shrunk = call.Run()[0].toTensor();
  return {at::where(shrunk.eq(0), Operand(call).mul(0), shrunk)};
}

// A bound that is NaN makes all NaN, in place too.
Results ClampInPlace(OldCall& call) {
  for (const c10::IValue& bound : std::array{call["min"], call["max"]}) {
    if (bound.isDouble() && std::isnan(bound.toDouble())) return {Operand(call).fill_(NAN)};
  }
  return call.Run();
}

// The power of two does not overflow on its own.
Results Ldexp(OldCall& call) {
  const at::Tensor &x = Operand(call), &exponent = call["other"].toTensor();
  if (!x.is_floating_point() || !at::isIntegralType(exponent.scalar_type(), /*includeBool=*/false)) return call.Run();
  const at::Tensor whole = exponent.to(at::kDouble).clamp(-2200, 2200), third = whole.div(3).trunc();
  const at::Tensor product = x.to(at::kDouble).mul(third.exp2()).mul(third.exp2()).mul(whole.sub(third, 2).exp2());
  return Delivered(call, product.to(x.scalar_type()));
}

// A weight without dimensions may have any type.
Results Lerp(OldCall& call) {
  const c10::IValue& weight = call["weight"];
  if (weight.isTensor() && weight.toTensor().dim() == 0 && Operand(call).dim() > 0 && !weight.toTensor().is_complex())
    call.Set("weight", weight.toTensor().to(Operand(call).scalar_type()));
  return call.Run();
}

// Complex numbers are shifted by the largest real part.
Results LogSumExp(OldCall& call) {
  const at::Tensor& x = Operand(call);
  if (!x.is_complex() || x.numel() == 0 || !call["dim"].isIntList()) return call.Run();
  const std::vector<int64_t> axes = call["dim"].toIntVector();
  const at::Tensor shift = at::real(x).amax(axes, /*keepdim=*/true).nan_to_num(0, 0, 0);
  const at::Tensor result = x.sub(shift).exp().sum(axes, /*keepdim=*/true).log().add(shift);
  return {call["keepdim"].toBool() ? result : result.squeeze(axes)};
}

// A number beyond a half type's range becomes infinite, and is no error.
Results WithNumbersRounded(OldCall& call) {
  std::optional<at::ScalarType> type = call["dtype"].toOptional<at::ScalarType>();
  for (const c10::IValue& argument : call.arguments) {
    if (!type && argument.isTensor() && argument.toTensor().is_floating_point())
      type = argument.toTensor().scalar_type();
  }
  for (size_t i = 0; type && IsHalf(*type) && i < call.arguments.size(); ++i) {
    c10::IValue& number = call.arguments[i];
    if (call.schema.arguments()[i].type() != c10::NumberType::get() || number.isComplexDouble()) continue;
    const float value = number.toScalar().toDouble();
    number = static_cast<double>(type == at::kHalf ? static_cast<float>(at::Half(value))
                                                   : static_cast<float>(at::BFloat16(value)));
  }
  return call.Run();
}

// The name of the argument that a call converts to float8_e4m3fn, if it does.
const char* BecomesFloat8(const OldCall& call) {
  const bool copies = call["src"].isTensor();
  const c10::IValue &like = call[copies ? "self" : "other"], &source = call[copies ? "src" : "self"];
  const auto type = like.isTensor() ? like.toTensor().scalar_type() : call["dtype"].toOptional<at::ScalarType>();
  if (type != at::kFloat8_e4m3fn || source.toTensor().scalar_type() == type) return nullptr;
  return copies ? "src" : "self";
}

// What is too large becomes the largest number, and no longer NaN.
Results Saturating(OldCall& call) {
  if (const char* source = BecomesFloat8(call))
    call.Set(source, call[source].toTensor().to(at::kFloat).clamp(-kLargestFloat8, kLargestFloat8));
  return call.Run();
}

const char* DoubtSaturating(const OldCall& call) {
  constexpr double kLastToRoundDown = 464;
  const char* source = BecomesFloat8(call);
  const bool overflows = source && call[source].toTensor().to(at::kFloat).abs().gt(kLastToRoundDown).any().item<bool>();
  return overflows ? "Clamp to the range of float8 first" : nullptr;
}

bool Always(const Node*) { return true; }

template <typename Test>
bool MayHaveNumber(const Node* node, const Test& test) {
  for (size_t i = 0; i < node->inputs().size(); ++i) {
    if (!c10::NumberType::get()->isSubtypeOf(*node->schema().arguments()[i].type())) continue;
    const auto constant = torch::jit::toIValue(node->input(i));
    if (!constant || ((constant->isDouble() || constant->isInt()) && test(constant->toScalar().toDouble())))
      return true;
  }
  return false;
}

bool MayHaveNan(const Node* node) {
  return MayHaveNumber(node, [](double number) { return std::isnan(number); });
}

bool MayOverflowHalf(const Node* node) {
  return MayHaveNumber(node, [](double number) { return std::isfinite(number) && std::abs(number) > kLargestHalf; });
}

bool MayMirrorOrRepeat(const Node* pad) {
  const auto mode = torch::jit::toIValue(pad->input(2));
  return !mode || mode->toStringRef() != "constant";
}

bool IsTransposed(const Node* convolution) {
  return !convolution->hasNamedInput("transposed") ||
         torch::jit::constant_as<bool>(convolution->namedInput("transposed")) == true;
}

// With running statistics, only if it certainly does: its stand-in is taken to write to them.
bool TakesStatisticsOfInput(const Node* norm) {
  const char* flag = Is(norm, {"aten::instance_norm"}) ? "use_input_stats" : "training";
  const auto takes = norm->hasNamedInput(flag) ? torch::jit::constant_as<bool>(norm->namedInput(flag)) : true;
  return takes == true || !norm->hasNamedInput("running_mean") || norm->namedInput("running_mean")->mustBeNone();
}

}  // namespace

const c10::IValue& OldCall::operator[](std::string_view name) const {
  static const c10::IValue none;
  const auto index = schema.argumentIndexWithName(std::string(name));
  return index ? arguments[*index] : none;
}

void OldCall::Set(std::string_view name, c10::IValue value) {
  arguments[schema.argumentIndexWithName(std::string(name)).value()] = std::move(value);
}

torch::jit::Stack OldCall::Run() {
  torch::jit::Stack stack = arguments;
  operation(stack);
  return stack;
}

const std::vector<OperatorChange>& Changes() {
  constexpr Release k2_8{2, 8}, k2_13{2, 13};
  static const ElementTypes halves{at::kHalf, at::kBFloat16};
  static const std::vector<OperatorChange> changes{
      {k2_8, "rms_norm", {at::kHalf, at::kBFloat16, at::kDouble, at::kComplexDouble}, RmsNorm, nullptr, DoubtRmsNorm},
      {k2_13, "to _to_copy type_as copy copy_", {at::kFloat8_e4m3fn}, Saturating, Always, DoubtSaturating},
      // These summed, or counted positions, in the narrow type.
      {k2_13, "adaptive_max_pool1d adaptive_max_pool2d", halves, InFloat},
      {k2_13, "conv_transpose1d conv_transpose2d conv_transpose3d convolution _convolution", halves, InFloat,
       IsTransposed},
#ifndef __aarch64__
      {k2_13, "mv addmv dot vdot linalg_vecdot", {at::kHalf}, InFloat},
#endif
      {k2_13,
       "batch_norm native_batch_norm _native_batch_norm_legit _native_batch_norm_legit_functional "
       "_batch_norm_with_update instance_norm",
       {at::kHalf},
       InFloat,
       TakesStatisticsOfInput},
      // These lacked it.
      {k2_13,
       "adaptive_max_pool3d mse_loss special_i1 special_i1e trace "
       "reflection_pad1d reflection_pad2d reflection_pad3d replication_pad1d replication_pad2d replication_pad3d",
       halves, InFloat},
      {k2_13, "grid_sampler grid_sampler_2d grid_sampler_3d", halves, RefusedWithoutHalf},
      {k2_13, "pad", {at::kHalf}, InFloat, MayMirrorOrRepeat},
      {k2_13, "isin", halves, IsIn},
      {k2_13, "where scalar_tensor fill fill_ full full_like new_full", halves, WithNumbersRounded, MayOverflowHalf},
      {k2_13, "asin acos atan asinh acosh atanh", {at::kComplexFloat}, InComplexDouble},
      {k2_13, "logsumexp special_logsumexp", {at::kComplexFloat, at::kComplexDouble}, LogSumExp},
      {k2_13,
       "gather scatter scatter_ scatter_add scatter_add_ scatter_reduce scatter_reduce_",
       {at::kInt},
       WithLongIndex},
      {k2_13, "take_along_dim", {}, TakeAlongDim},
      {k2_13, "softshrink", {}, SoftShrink},
      {k2_13, "clamp_ clip_ clamp_min_ clamp_max_", {}, ClampInPlace, MayHaveNan},
      {k2_13, "ldexp ldexp_", {}, Ldexp},
      {k2_13, "lerp lerp_", {at::kHalf, at::kBFloat16, at::kDouble}, Lerp}};
  return changes;
}

}  // namespace torchrun
