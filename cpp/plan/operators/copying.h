// The loop over tensors in any layout, and the copies and elementwise functions that are made of it.
#pragma once

#include "plan/operators/op.h"

namespace torchrun::plan::operators {

constexpr size_t kMostOperands = 4;

// Calls visit(work, lines, count) for runs of items, with a line for each tensor. The others broadcast to the first,
// and its memory is passed through in order. `visit` must not throw.
using VisitLines = void (*)(const void* work, const Line* lines, int64_t count);
void ForEachLine(const kernels::Context& context, std::initializer_list<const Tensor*> tensors, VisitLines visit,
                 const void* work);

template <typename Work>
void ForEachLine(const kernels::Context& context, std::initializer_list<const Tensor*> tensors, const Work& work) {
  const VisitLines visit = [](const void* erased, const Line* lines, int64_t count) {
    (*static_cast<const Work*>(erased))(lines, count);
  };
  ForEachLine(context, tensors, visit, &work);
}

// These two convert and broadcast. Only for the second may the tensors overlap.
void CopyItems(const kernels::Context& context, const Tensor& to, const Tensor& from);
void Copy(const Op& op, const Tensor& to, const Held& from);
void Fill(const Op& op, const Tensor& to, const Value& number);
// With its axes in the same order in memory.
Held Clone(const Op& op, const Held& tensor);
// These two give the tensor itself if it will do.
Held Cast(const Op& op, const Held& tensor, Type type);
Held Contiguous(const Op& op, const Held& tensor, std::optional<Type> type = std::nullopt);

// output[i] = function(inputs[0][i], ...), all of one computing type.
struct Mapping {
  void (*loop)(const void* function, const void* const* inputs, void* output, int64_t count);
  const void* function;
  Type common, result;  // the operands are converted to the first, and the function's values to the second
};
using Operands = std::initializer_list<const Held*>;

Held Apply(const Op& op, Operands operands, const Mapping& mapping);

template <typename Number, typename Function>
void MapLine(const void* erased, const void* const* inputs, void* output, int64_t count) {
  const Function function = *static_cast<const Function*>(erased);
  const auto *a = static_cast<const Number*>(inputs[0]), *b = static_cast<const Number*>(inputs[1]),
             *c = static_cast<const Number*>(inputs[2]);
  Number* __restrict__ const y = static_cast<Number*>(output);
  for (int64_t i = 0; i < count; ++i) {
    if constexpr (std::is_invocable_v<Function, Number>) {
      y[i] = function(a[i]);
    } else if constexpr (std::is_invocable_v<Function, Number, Number>) {
      y[i] = function(a[i], b[i]);
    } else {
      y[i] = function(a[i], b[i], c[i]);
    }
  }
}

// `function` takes as many numbers as there are operands, of any computing type.
template <typename Function>
Held Map(const Op& op, Operands operands, Type common, Type result, const Function& function) {
  Mapping mapping{nullptr, &function, common, result};
  WithComputingType(ComputingType(common), [&](auto zero) { mapping.loop = MapLine<decltype(zero), Function>; });
  return Apply(op, operands, mapping);
}

template <typename Function>
Held Map(const Op& op, Operands operands, const Function& function) {
  const Type common = ResultType(operands);
  return Map(op, operands, common, common, function);
}

// Whole numbers become float32.
template <typename Function>
Held MapReals(const Op& op, Operands operands, const Function& function) {
  const Type common = AsReal(ResultType(operands));
  Mapping mapping{nullptr, &function, common, common};
  WithRealType(common, [&](auto zero) { mapping.loop = MapLine<decltype(zero), Function>; });
  return Apply(op, operands, mapping);
}

// Declines real numbers.
template <typename Function>
Held MapWholes(const Op& op, Operands operands, const Function& function) {
  const Type common = ResultType(operands);
  Only(CategoryOf(common) < Category::kReal);
  return Apply(op, operands, {MapLine<int64_t, Function>, &function, common, common});
}

Held Sum(const Op& op, const Held& a, const Held& b);
Held Product(const Op& op, const Held& a, const Held& b);
Held Where(const Op& op, const Held& condition, const Held& if_true, const Held& if_false);

}  // namespace torchrun::plan::operators
