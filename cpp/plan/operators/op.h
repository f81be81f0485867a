// One run of a general step: its inputs as PyTorch reads them, and its outputs.
//
// A step that is in doubt declines. Libtorch then takes the call if the plan has it, and otherwise the call is refused.
#pragma once

#include "plan/objects.h"
#include "plan/operators/table.h"
#include "plan/operators/types.h"

namespace torchrun::plan::operators {

inline void Only(bool admits) {
  if (!admits) throw Declined();
}

// For what PyTorch refuses too.
inline void Require(bool holds, const char* cause) {
  if (!holds) throw std::runtime_error(cause);
}

// From one that may count from the end. A tensor with no axes counts as having one.
int WrappedAxis(int64_t axis, int rank);
// Of two shapes that broadcast together.
Axes Broadcast(const Axes& one, const Axes& other);
// The same memory and owner.
inline Held Viewing(const Held& of, const Tensor& view) { return {view, of.owner}; }

class Op {
 public:
  Op(Call& call, bool is_in_place) : call_(call), is_in_place_(is_in_place) {}

  const kernels::Context& context() const { return call_.context; }
  size_t input_count() const { return call_.inputs.size(); }
  size_t output_count() const { return call_.outputs.size(); }

  const Value& operator[](size_t input) const { return call_.inputs[input]; }
  bool Has(size_t input) const { return input < input_count() && !(*this)[input].is_none(); }

  // A number becomes a tensor with no axes.
  Held TensorOf(const Value& value) const;
  Held TensorAt(size_t input) const { return TensorOf((*this)[input]); }
  // Of a number that must fit the type, or a tensor with no axes.
  Held NumberAs(const Value& number, Type type) const;
  // The first input if the step is in place, and otherwise a copy of it.
  Held Target() const;

  int64_t Integer(size_t input) const;
  int64_t Integer(size_t input, int64_t otherwise) const { return Has(input) ? Integer(input) : otherwise; }
  double Real(size_t input) const;
  double Real(size_t input, double otherwise) const { return Has(input) ? Real(input) : otherwise; }
  bool Flag(size_t input, bool otherwise = false) const { return Has(input) ? Real(input) != 0 : otherwise; }
  // A list of them, or one. None has no items.
  Axes Integers(size_t input) const;
  int Axis(size_t input, const Tensor& of) const { return WrappedAxis(Integer(input), of.rank()); }
  std::string_view Text(size_t input, std::string_view otherwise = "") const;
  Type TypeAt(size_t input, Type otherwise) const;
  Container& ContainerAt(size_t input) const;
  const Container::Items& Items(size_t input) const { return ContainerAt(input).items(); }

  // Their items are not yet written.
  Held New(const Axes& sizes, Type type) const;
  // With its axes in the order that they have in memory in `like`, which has as many.
  Held NewLike(const Tensor& like, const Axes& sizes, Type type) const;

  // The next output.
  void Give(Value value) { call_.outputs[given_++] = std::move(value); }
  void Give(const Held& tensor) { Give(ValueOf(tensor)); }
  void GiveList(Container::Items items) { Give(Container::Make(Container::kList, std::move(items))); }

 private:
  Held Allocate(Tensor layout, Type type) const;

  Call& call_;
  const bool is_in_place_;
  size_t given_ = 0;
};

}  // namespace torchrun::plan::operators
