// Tensors that stay in fp16 or int8 between steps. That is a way of storing floats: every step takes floats in their
// place, and may give floats, as it does on a CPU without the kernels or for a NaN.
#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

// What a step does with its output.
struct Narrowing {
  enum Storage { kFloats, kHalves, kBytes };

  Storage storage = kFloats;
  bool always_rounds = false;  // to the grid, as a model that was quantised does. Otherwise only bytes are rounded
  kernels::ByteGrid grid = {};

  void Spell(Fields& fields);
  // The kernel in whose numbers it is stored on this CPU. Null for floats.
  const kernels::GemmKernel* Kernel() const;
};

void SpellGrid(Fields& fields, kernels::ByteGrid& grid, const char* scale, const char* zero_point, const char* levels);

// Both have no gaps, and the same items at the same places.
bool LieAlike(const Tensor& one, const Tensor& other);

// A step's input, which may be narrow. `layout` is its AsTensor(), or a view of all of it.
class Input {
 public:
  Input(const Value& value, const Tensor& layout) : narrow_(value.AsNarrow()), tensor_(layout) {}

  // Null unless it is narrow, of this kernel, and lies as `wanted` does.
  const kernels::Narrow* NarrowAs(const Tensor& wanted, const kernels::GemmKernel* kernel) const {
    return narrow_ && narrow_->kernel == kernel && LieAlike(tensor_, wanted) ? narrow_ : nullptr;
  }
  // It is widened at most once.
  const Tensor& Floats(const kernels::Context& context);

 private:
  const kernels::Narrow* const narrow_;
  Tensor tensor_;
  kernels::Floats room_;
};

// Of each number, for reports.
inline int64_t InputBytes(const Value& value) {
  return value.AsNarrow() ? value.AsNarrow()->kernel->number_bytes : sizeof(float);
}

// Of a narrow tensor, in memory from `allocate`.
Value Widened(const kernels::Context& context, const Value& narrow, kernels::Allocate allocate);

Value MakeNarrowTensor(const Tensor& layout, const kernels::Narrow& numbers, kernels::Memory memory);

// Makes a step's only output, by write(Narrow&), which says whether it could. False if it is left to be made as floats.
template <typename Write>
bool GiveNarrow(Call& call, const Narrowing& narrowing, const Tensor& layout, const Write& write) {
  const kernels::GemmKernel* const kernel = narrowing.Kernel();
  if (!kernel || !layout.count() || !AreWithin(layout.sizes, int64_t{1} << 48)) return false;
  kernels::Memory memory = call.context.allocate(layout.count() * kernel->number_bytes);
  kernels::Narrow numbers{kernel, static_cast<char*>(memory.get())};
  if (numbers.is_bytes()) numbers = kernels::Narrow::OnGrid(*kernel, narrowing.grid, numbers.data);
  if (!write(numbers)) return false;
  call.outputs[0] = MakeNarrowTensor(layout, numbers, std::move(memory));
  return call.has_narrow_output = true;
}

// By write(float*).
template <typename Write>
void GiveFloats(Call& call, const Narrowing& narrowing, const Tensor& layout, const Write& write) {
  const int64_t count = layout.count();
  const auto write_bytes = [&](const kernels::Narrow& output) {
    const kernels::Floats floats(call.context, count);
    write(floats.data());
    ToBytes(call.context, floats.data(), count, narrowing.grid, output);
    return true;
  };
  if (narrowing.always_rounds && GiveNarrow(call, narrowing, layout, write_bytes)) return;
  float* const output = call.NewOutput(0, layout);
  if (count) write(output);
  if (count && narrowing.always_rounds) RoundToGrid(call.context, output, count, narrowing.grid, output);
}

// A kind that takes narrow tensors, and can give one. `Self` must spell `narrowing_`.
template <typename Self>
class Narrowable : public Ruled<Self> {
 public:
  bool takes_narrow() const final { return true; }
  KindPtr With(const Narrowing& narrowing) const final {
    const auto changed = std::make_shared<Self>(static_cast<const Self&>(*this));
    changed->narrowing_ = narrowing;
    return changed;
  }

 protected:
  Narrowing narrowing_;
};

}  // namespace torchrun::plan
