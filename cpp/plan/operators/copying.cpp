#include "plan/operators/copying.h"

#include "plan/views.h"

namespace torchrun::plan::operators {
namespace {

constexpr int64_t kChunk = 256;  // items that are converted at a time

// The axes from the innermost, with those joined that follow each other in every tensor.
struct Loops {
  explicit Loops(std::initializer_list<const Tensor*> tensors) {
    const Tensor& first = **tensors.begin();
    for (const int64_t axis : first.Order()) {
      if (first.sizes[axis] == 1) continue;
      bool joins = count > 0;
      size_t operand = 0;
      for (const Tensor* tensor : tensors) {
        const int own = axis - first.rank();
        const int64_t stride = -own <= tensor->rank() && tensor->sizes[own] != 1 ? tensor->strides[own] : 0;
        joins = joins && stride == strides[count - 1][operand] * sizes[count - 1];
        strides[count][operand++] = stride;
      }
      joins ? sizes[count - 1] *= first.sizes[axis] : sizes[count++] = first.sizes[axis];
    }
  }

  int count = 0;
  int64_t sizes[kMostAxes] = {1}, strides[kMostAxes][kMostOperands] = {};
};

bool Overlap(const Tensor& one, const Tensor& other) {
  const auto start = [](const Tensor& tensor) { return reinterpret_cast<uintptr_t>(tensor.data); };
  const auto end = [&](const Tensor& tensor) { return start(tensor) + tensor.Extent() * tensor.item_bytes(); };
  return start(one) < end(other) && start(other) < end(one);
}

Line From(const Line& line, int64_t first) {
  return {static_cast<char*>(line.data) + first * line.stride * BytesOf(line.type), line.stride, line.type};
}

}  // namespace

void ForEachLine(const kernels::Context& context, std::initializer_list<const Tensor*> tensors, VisitLines visit,
                 const void* work) {
  const int64_t total = (*tensors.begin())->count();
  if (total == 0) return;
  const Loops loops(tensors);
  const auto run = [&](kernels::Range rows, kernels::Range columns) {
    int64_t index[kMostAxes] = {columns.begin};
    for (int64_t level = 1, row = rows.begin; level < loops.count; row /= loops.sizes[level++])
      index[level] = row % loops.sizes[level];
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      Line lines[kMostOperands];
      size_t operand = 0;
      for (const Tensor* tensor : tensors) {
        int64_t offset = 0;
        for (int level = 0; level < loops.count; ++level) offset += index[level] * loops.strides[level][operand];
        lines[operand] = {tensor->items<char>() + offset * tensor->item_bytes(), loops.strides[0][operand],
                          tensor->type};
        ++operand;
      }
      visit(work, lines, Size(columns));
      for (int level = 1; level < loops.count && ++index[level] == loops.sizes[level]; ++level) index[level] = 0;
    }
  };
  const int64_t width = loops.sizes[0], cost = total * kernels::kWorkPerNumber;
  if (!kernels::IsWorthSharing(cost, context.threads)) return run({0, total / width}, {0, width});
  ForEachBlock(context, {total / width, 1, INT64_MAX, width}, {width, kChunk}, cost, run);
}

void CopyItems(const kernels::Context& context, const Tensor& to, const Tensor& from) {
  // The kernels' copy goes block by block, which a change of layout needs.
  if (from.type == Type::kFloat32 && to.type == Type::kFloat32 && from.count() > kChunk)
    return MapTo(context, to, from);
  ForEachLine(context, {&to, &from}, [](const Line* lines, int64_t count) { Convert(lines[1], lines[0], count); });
}

void Copy(const Op& op, const Tensor& to, const Held& from) {
  Only(CanConvert(from.type, to.type));
  Require(BroadcastsTo(from.sizes, to.sizes), "a tensor is copied to one of another shape");
  if (to.count() == 0) return;
  if (Overlap(to, from)) return Copy(op, to, Clone(op, from));
  CopyItems(op.context(), to, from);
}

void Fill(const Op& op, const Tensor& to, const Value& number) { Copy(op, to, op.NumberAs(number, to.type)); }

Held Clone(const Op& op, const Held& tensor) {
  const Held copy = op.NewLike(tensor, tensor.sizes, tensor.type);
  Copy(op, copy, tensor);
  return copy;
}

Held Cast(const Op& op, const Held& tensor, Type type) {
  if (tensor.type == type) return Viewing(tensor, tensor);
  const Held copy = op.NewLike(tensor, tensor.sizes, type);
  Copy(op, copy, tensor);
  return copy;
}

Held Contiguous(const Op& op, const Held& tensor, std::optional<Type> type) {
  if (tensor.IsContiguous()) return Cast(op, tensor, type.value_or(tensor.type));
  const Held copy = op.New(tensor.sizes, type.value_or(tensor.type));
  Copy(op, copy, tensor);
  return copy;
}

Held Apply(const Op& op, Operands operands, const Mapping& mapping) {
  const Type computing = ComputingType(mapping.common);
  Axes sizes;
  Held inputs[kMostOperands - 1];
  size_t count = 0;
  for (const Held* operand : operands) {
    Only(CanConvert(operand->type, computing));
    sizes = Broadcast(sizes, operand->sizes);
    // One without axes may be too large for the common type, and wraps as it does in PyTorch.
    inputs[count++] =
        operand->rank() == 0 && mapping.common != computing ? Cast(op, *operand, mapping.common) : *operand;
  }
  const Held* const model =
      std::find_if(inputs, inputs + count, [&](const Held& input) { return input.sizes == sizes; });
  const Held output =
      model == inputs + count ? op.New(sizes, mapping.result) : op.NewLike(*model, sizes, mapping.result);
  const auto visit = [&](const Line* lines, int64_t length) {
    alignas(64) char rooms[kMostOperands][kChunk * sizeof(double)];
    const auto is_direct = [&](const Line& line) { return line.stride == 1 && line.type == computing; };
    for (int64_t first = 0; first < length; first += kChunk) {
      const int64_t items = std::min(kChunk, length - first);
      const void* data[kMostOperands - 1] = {};
      for (size_t input = 0; input < count; ++input) {
        const Line line = From(lines[input + 1], first);
        data[input] = is_direct(line) ? line.data : rooms[input + 1];
        if (!is_direct(line) && (line.stride || first == 0)) Convert(line, {rooms[input + 1], 1, computing}, items);
      }
      const Line to = From(lines[0], first);
      mapping.loop(mapping.function, data, is_direct(to) ? to.data : rooms[0], items);
      if (!is_direct(to)) Convert({rooms[0], 1, computing}, to, items);
    }
  };
  ForEachLine(op.context(), {&output, &inputs[0], &inputs[1], &inputs[2]}, visit);
  return output;
}

Held Sum(const Op& op, const Held& a, const Held& b) {
  return Map(op, {&a, &b}, [](auto x, auto y) { return x + y; });
}

Held Product(const Op& op, const Held& a, const Held& b) {
  return Map(op, {&a, &b}, [](auto x, auto y) { return x * y; });
}

Held Where(const Op& op, const Held& condition, const Held& if_true, const Held& if_false) {
  Only(condition.type == Type::kBool);
  const Type type = ResultType({&if_true, &if_false});
  return Map(op, {&condition, &if_true, &if_false}, type, type,
             [](auto is, auto x, auto y) { return is != 0 ? x : y; });
}

}  // namespace torchrun::plan::operators
