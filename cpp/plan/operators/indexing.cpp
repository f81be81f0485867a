// Reading and writing at indices. Every form of it comes down to the same two loops, Gather and Scatter.
#include "plan/operators/indexing.h"

#include <cstring>

#include "plan/operators/copying.h"
#include "plan/operators/views.h"

namespace torchrun::plan::operators {
namespace {

// The chosen items of a tensor: each is one of `base`, moved on by its offset.
struct Places {
  Tensor base;   // with the sizes of what is chosen, and no stride along the axes that indices decide
  Held offsets;  // int64, which broadcast to those sizes
};

enum class Negative { kRefused, kFromTheEnd };

Held OffsetsOf(const Op& op, const Held& indices, const Tensor& x, int axis, Negative negative = Negative::kRefused) {
  Only(indices.type == Type::kInt64 || indices.type == Type::kInt32);
  const Held offsets = op.New(indices.sizes, Type::kInt64);
  Copy(op, offsets, indices);
  const int64_t size = x.sizes[axis];
  for (int64_t *offset = offsets.items<int64_t>(), *end = offset + offsets.count(); offset < end; ++offset) {
    const int64_t index = *offset < 0 && negative == Negative::kFromTheEnd ? *offset + size : *offset;
    if (index < 0 || index >= size) throw IndexOutOfRange(*offset, size);
    *offset = index * x.strides[axis];
  }
  return offsets;
}

// The axes of `offsets` go before this one of `rest`, which lacks those that they index.
Places Among(Tensor rest, int axis, Held offsets) {
  Axes zeros = offsets.sizes;
  std::fill(zeros.begin(), zeros.end(), 0);
  const int later = rest.rank() - axis;
  rest.sizes = rest.sizes.Spliced(axis, 0, offsets.sizes);
  rest.strides = rest.strides.Spliced(axis, 0, zeros);
  Only(AreWithin(rest.sizes));
  for (int count = 0; count < later; ++count) offsets = Unsqueezed(offsets, offsets.rank());
  return {rest, offsets};
}

Tensor WithoutAxes(Tensor x, int first, int count) {
  x.sizes = x.sizes.Spliced(first, count, {});
  x.strides = x.strides.Spliced(first, count, {});
  return x;
}

Places WholeSlices(const Op& op, const Held& x, int axis, const Held& indices) {
  return Among(WithoutAxes(x, axis, 1), axis, OffsetsOf(op, indices, x, axis));
}

// As gather() and scatter() have it: an index for each item.
Places SingleItems(const Op& op, const Held& x, int axis, const Held& indices) {
  Only(indices.rank() == x.rank());
  Tensor base = x;
  for (int other = 0; other < x.rank(); ++other) Only(other == axis || indices.sizes[other] <= x.sizes[other]);
  base.sizes = indices.sizes;
  base.strides[axis] = 0;
  return {base, OffsetsOf(op, indices, x, axis)};
}

// A row for each item that is not 0, with its index along each axis.
Held NonZero(const Op& op, const Held& x) {
  const Held flags = Contiguous(op, x, Type::kBool);
  const uint8_t* const flag = flags.items<uint8_t>();
  const Held rows = op.New({flags.count() - std::count(flag, flag + flags.count(), 0), x.rank()}, Type::kInt64);
  int64_t* row = rows.items<int64_t>();
  for (int64_t item = 0, left = rows.sizes[0]; left > 0 && item < flags.count(); ++item) {
    if (!flag[item]) continue;
    for (int64_t axis = x.rank() - 1, rest = item; axis >= 0; rest /= x.sizes[axis--]) row[axis] = rest % x.sizes[axis];
    row += x.rank();
    --left;
  }
  return rows;
}

// As Python's x[i, :, mask], where None stands for a colon.
Places AdvancedIndex(const Op& op, const Held& x, const Container::Items& indices) {
  Tensor rest = x;
  std::optional<Held> offsets;
  int axis = 0, first = 0, indexed = 0;
  const auto add = [&](const Held& along) {
    const Held own = OffsetsOf(op, along, x, axis, Negative::kFromTheEnd);
    if (!offsets) first = axis;
    offsets = offsets ? Sum(op, *offsets, own) : own;
    rest = WithoutAxes(rest, axis++ - indexed++, 1);
  };
  bool are_adjacent = true;
  for (const Value& given : indices) {
    Only(axis < x.rank());
    if (given.is_none()) {
      ++axis;
      continue;
    }
    are_adjacent &= !offsets || axis == first + indexed;
    const Held index = op.TensorOf(given);
    if (index.type != Type::kBool) {
      add(index);
      continue;
    }
    Only(index.rank() && axis + index.rank() <= x.rank() &&
         x.sizes.First(axis + index.rank()).Last(index.rank()) == index.sizes);
    const Held rows = NonZero(op, index);
    for (int own = 0; own < index.rank(); ++own) add(Selected(rows, 1, own));
  }
  Only(offsets.has_value());
  return Among(rest, are_adjacent ? first : 0, *offsets);
}

// Calls visit(own item, chosen item, count) for each run of a line whose offset stays the same.
template <typename Visit>
void ForEachRun(const kernels::Context& context, const Tensor& own, const Places& places, const Visit& visit) {
  const int64_t bytes = own.item_bytes();
  ForEachLine(context, {&own, &places.base, &places.offsets}, [&](const Line* lines, int64_t count) {
    const int64_t run = lines[2].stride ? 1 : count;
    for (int64_t first = 0; first < count; first += run) {
      const int64_t offset = static_cast<const int64_t*>(lines[2].data)[first * lines[2].stride];
      Line mine = lines[0], chosen = lines[1];
      mine.data = static_cast<char*>(mine.data) + first * mine.stride * bytes;
      chosen.data = static_cast<char*>(chosen.data) + (first * chosen.stride + offset) * bytes;
      visit(mine, chosen, run);
    }
  });
}

void MoveRun(const Line& from, const Line& to, int64_t count) {
  count == 1 && from.type == Type::kFloat32 ? void(std::memmove(to.data, from.data, sizeof(float)))
                                            : Convert(from, to, count);
}

Held Gather(const Op& op, const Places& places, const Tensor* layout = nullptr) {
  const Tensor& base = places.base;
  const Held output = layout ? op.NewLike(*layout, base.sizes, base.type) : op.New(base.sizes, base.type);
  ForEachRun(op.context(), output, places,
             [](const Line& to, const Line& from, int64_t count) { MoveRun(from, to, count); });
  return output;
}

// On one thread and in order, so that the last of several writes to a place stays.
void Scatter(const Op& op, const Places& places, const Held& values, bool adds) {
  Only(values.type == places.base.type);
  const Held source = op.New(places.base.sizes, values.type);  // it may have been part of the target
  Copy(op, source, values);
  const kernels::Context context = op.context().OnOneThread();
  if (!adds) return ForEachRun(context, source, places, MoveRun);
  Only(ComputingType(values.type) == values.type);
  WithComputingType(values.type, [&](auto zero) {
    using Number = decltype(zero);
    ForEachRun(context, source, places, [](const Line& from, const Line& to, int64_t count) {
      for (int64_t i = 0; i < count; ++i)
        static_cast<Number*>(to.data)[i * to.stride] += static_cast<const Number*>(from.data)[i * from.stride];
    });
  });
}

void Embedding(Op& op) {
  const Held table = op.TensorAt(0);
  Only(table.rank() == 2);
  op.Give(Gather(op, WholeSlices(op, table, 0, op.TensorAt(1))));
}

// The second and third inputs of index_select() and its like.
Places SlicesNamedBy(const Op& op, const Held& x) {
  const Held indices = WithAnAxis(op.TensorAt(2));
  Only(x.rank() && indices.rank() == 1);
  return WholeSlices(op, x, op.Axis(1, x), indices);
}

template <bool kAdds>
void WriteSlices(Op& op) {
  const Held target = op.Target(), values = op.TensorAt(3);
  const Places places = SlicesNamedBy(op, target);
  Only(values.sizes == places.base.sizes && op.Real(4, 1) == 1);
  Scatter(op, places, values, kAdds);
  op.Give(target);
}

template <bool kAdds>
void WriteItems(Op& op) {
  const Held target = op.Target(), indices = op.TensorAt(2);
  Only(target.rank());
  const Places places = SingleItems(op, target, op.Axis(1, target), indices);
  Held values = op[3].object() ? op.TensorAt(3) : op.NumberAs(op[3], target.type);
  Only(!op[3].object() || values.rank() == indices.rank());
  for (int axis = 0; axis < values.rank(); ++axis) values = Narrowed(values, axis, 0, indices.sizes[axis]);
  Scatter(op, places, values, kAdds);
  op.Give(target);
}

void IndexPut(Op& op) {
  const Held target = op.Target();
  const Places places = AdvancedIndex(op, target, op.Items(1));
  Held values = op.TensorAt(2);
  while (values.rank() > places.base.rank() && values.sizes[0] == 1) values = Selected(values, 0, 0);
  Scatter(op, places, values.rank() ? values : Cast(op, values, target.type), op.Flag(3));
  op.Give(target);
}

void MaskedSelect(Op& op) {
  const Held x = WithAnAxis(op.TensorAt(0)), mask = op.TensorAt(1);
  const Axes sizes = Broadcast(x.sizes, mask.sizes);
  Only(mask.type == Type::kBool);
  op.Give(Gather(op, AdvancedIndex(op, Expanded(x, sizes), {ValueOf(Expanded(mask, sizes))})));
}

void OneHot(Op& op) {
  const Held classes = op.TensorAt(0);
  Only(op.Integer(1) > 0);
  const Held output = op.New(classes.sizes.Spliced(classes.rank(), 0, {op.Integer(1)}), Type::kInt64);
  Fill(op, output, Value(false));
  Scatter(op, SingleItems(op, output, classes.rank(), Unsqueezed(classes, classes.rank())),
          op.NumberAs(Value(true), Type::kInt64), false);
  op.Give(output);
}

// A copy of the first input, with the second in the place of the view that the others choose.
template <bool kSelects>
void ScatterView(Op& op) {
  const Held target = op.Target(), values = op.TensorAt(1);
  Only(target.rank());
  const int axis = op.Axis(2, target);
  const Held place = kSelects ? Selected(target, axis, op.Integer(3)) : Sliced(op, target, axis, 3);
  Only(place.sizes == values.sizes);
  Copy(op, place, values);
  op.Give(target);
}

}  // namespace

Held Picked(const Op& op, const Held& x, int axis, const Held& indices) {
  return Gather(op, WholeSlices(op, x, axis, indices), &x);
}

// clang-format off
Operators Indexing() {
  return {
    {"embedding", "weight indices", Embedding},
    {"index", "self indices", [](Op& op) { op.Give(Gather(op, AdvancedIndex(op, op.TensorAt(0), op.Items(1)))); }},
    {"index_select", "self dim index", [](Op& op) { op.Give(Gather(op, SlicesNamedBy(op, op.TensorAt(0)))); }},
    {"gather", "self dim index", [](Op& op) {
      const Held x = op.TensorAt(0);
      Only(x.rank());
      op.Give(Gather(op, SingleItems(op, x, op.Axis(1, x), op.TensorAt(2))));
    }},
    {"masked_select", "self mask", MaskedSelect},
    {"nonzero", "self", [](Op& op) { op.Give(NonZero(op, op.TensorAt(0))); }},
    {"one_hot", "self num_classes", OneHot},
    {"index_put", "self indices values accumulate", IndexPut},
    {"index_copy", "self dim index source", WriteSlices<false>},
    {"index_add", "self dim index source alpha", WriteSlices<true>},
    {"scatter", "self dim index src|value", WriteItems<false>},
    {"scatter_add", "self dim index src", WriteItems<true>},
    {"select_scatter", "self src dim index", ScatterView<true>},
    {"slice_scatter", "self src dim start end step", ScatterView<false>},
  };
}
// clang-format on

}  // namespace torchrun::plan::operators
