#include "plan/narrowing.h"

#include <cmath>

#include "plan/recycler.h"

namespace torchrun::plan {
namespace {

class NarrowTensor final : public Object {
 public:
  NarrowTensor(const Tensor& layout, const kernels::Narrow& numbers, kernels::Memory memory)
      : layout_(layout), numbers_(numbers), memory_(std::move(memory)) {
    layout_.data = nullptr;
  }

  std::optional<Tensor> AsTensor() const override { return layout_; }
  const kernels::Narrow* AsNarrow() const override { return &numbers_; }
  std::string Text() const override { return layout_.Text(); }

 private:
  Tensor layout_;
  const kernels::Narrow numbers_;
  const kernels::Memory memory_;
};

}  // namespace

void Narrowing::Spell(Fields& fields) {
  fields.Choice("stores", storage, {"floats", "halves", "bytes"});
  fields.Flag("rounds", always_rounds);
  if (storage == kBytes || always_rounds) SpellGrid(fields, grid, "scale", "zero_point", "levels");
  if (always_rounds) fields.Integer("level_of_nan", grid.level_of_nan, 0, grid.levels);
  RequireInFile(storage != kHalves || !always_rounds, "a layer's output is garbled");
}

const kernels::GemmKernel* Narrowing::Kernel() const {
  if (storage == kFloats) return nullptr;
  static const kernels::GemmKernel *const halves = Select(kernels::Operation::kGemm, Precision::kFp16)->gemm,
                                          *const bytes = Select(kernels::Operation::kGemm, Precision::kInt8)->gemm;
  const kernels::GemmKernel* const kernel = storage == kHalves ? halves : bytes;
  if (storage == kBytes && !grid.SuitsKernel(*kernel)) return nullptr;
  // Where every tile would pass through floats, a chain costs more than it saves, unless the rounding is due anyway.
  return kernel->narrow.multiply || always_rounds ? kernel : nullptr;
}

void SpellGrid(Fields& fields, kernels::ByteGrid& grid, const char* scale, const char* zero_point, const char* levels) {
  fields.Real(scale, grid.scale);
  fields.Integer(levels, grid.levels, 1, 255);
  fields.Integer(zero_point, grid.zero_point, 0, grid.levels);
  RequireInFile(std::isnormal(grid.scale) && grid.scale > 0, "a grid's scale is not a positive number");
}

bool LieAlike(const Tensor& one, const Tensor& other) {
  if (one.sizes != other.sizes) return false;
  for (int axis = 0; axis < one.rank(); ++axis) {
    if (one.sizes[axis] > 1 && one.strides[axis] != other.strides[axis]) return false;
  }
  return true;
}

const Tensor& Input::Floats(const kernels::Context& context) {
  if (!narrow_ || tensor_.data) return tensor_;
  room_ = {context, tensor_.count()};
  tensor_.data = room_.data();
  Widen(context, *narrow_, tensor_.count(), room_.data());
  return tensor_;
}

Value Widened(const kernels::Context& context, const Value& narrow, kernels::Allocate allocate) {
  const Tensor layout = *narrow.AsTensor();
  kernels::Memory memory = allocate(layout.bytes());
  Widen(context, *narrow.AsNarrow(), layout.count(), static_cast<float*>(memory.get()));
  return OwnTensor::Make(layout, std::move(memory));
}

Value MakeNarrowTensor(const Tensor& layout, const kernels::Narrow& numbers, kernels::Memory memory) {
  return Value::Content(
      std::allocate_shared<NarrowTensor>(Recycler<NarrowTensor>(), layout, numbers, std::move(memory)));
}

}  // namespace torchrun::plan
