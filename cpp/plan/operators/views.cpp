// Operators that see the same memory in another way. Every view lies within the tensor that it is made from.
#include "plan/operators/views.h"

#include "base/values.h"
#include "plan/operators/copying.h"

namespace torchrun::plan::operators {
namespace {

Held WithoutAxis(Held x, int axis) {
  x.sizes = x.sizes.Spliced(axis, 1, {});
  x.strides = x.strides.Spliced(axis, 1, {});
  return x;
}

Axes WithSizeInferred(Axes sizes, const Tensor& of) {
  int64_t* const open = std::find(sizes.begin(), sizes.end(), -1);
  if (open != sizes.end()) *open = 1;
  const bool is_possible = AreWithin(sizes) && (open == sizes.end() || sizes.Product());
  if (is_possible && open != sizes.end()) *open = of.count() / sizes.Product();
  if (is_possible && sizes.Product() == of.count()) return sizes;
  if (open != sizes.end()) *open = -1;
  throw std::runtime_error("the shape " + ShapeText({sizes.begin(), sizes.end()}) + " is invalid for " + of.Text());
}

// A view may join and split axes only within runs that are evenly spaced in memory.
std::optional<Held> ViewedAs(Held x, const Axes& sizes) {
  Axes strides = Tensor::Dense(sizes).strides;
  for (int old = x.IsContiguous() || !x.count() ? -1 : x.rank() - 1, next = sizes.size() - 1; old >= 0;) {
    int64_t run = 1, stride = 0, taken = 1;
    for (; old >= 0 && (x.sizes[old] == 1 || run == 1 || x.strides[old] == run * stride); run *= x.sizes[old--]) {
      if (run == 1) stride = x.strides[old];
    }
    for (; next >= 0 && (taken < run || sizes[next] == 1); taken *= sizes[next--]) strides[next] = taken * stride;
    if (taken != run) return std::nullopt;
  }
  x.sizes = sizes;
  x.strides = strides;
  return x;
}

void ViewOnly(Op& op, const Axes& sizes) {
  const Held x = op.TensorAt(0);
  const std::optional<Held> view = ViewedAs(x, WithSizeInferred(sizes, x));
  Only(view.has_value());
  op.Give(*view);
}

void Flatten(Op& op) {
  const Held x = WithAnAxis(op.TensorAt(0));
  const int first = op.Axis(1, x), last = op.Axis(2, x), count = last - first + 1;
  Only(count > 0);
  op.Give(Reshaped(op, x, x.sizes.Spliced(first, count, {x.sizes.First(last + 1).Last(count).Product()})));
}

void Unflatten(Op& op) {
  const Held x = op.TensorAt(0);
  Only(x.rank());
  const int axis = op.Axis(1, x);
  op.Give(Reshaped(op, x, x.sizes.Spliced(axis, 1, WithSizeInferred(op.Integers(2), Tensor::Dense({x.sizes[axis]})))));
}

void Squeeze(Op& op) {
  Held x = op.TensorAt(0);
  unsigned chosen = op.Has(1) ? 0 : ~0u;
  for (const int64_t axis : op.Integers(1)) chosen |= 1 << WrappedAxis(axis, x.rank());
  for (int axis = x.rank() - 1; axis >= 0; --axis) {
    if (chosen >> axis & 1 && x.sizes[axis] == 1) x = WithoutAxis(x, axis);
  }
  op.Give(x);
}

void Permute(Op& op) {
  const Held x = op.TensorAt(0);
  Axes order = op.Integers(1);
  for (int64_t& axis : order) axis = WrappedAxis(axis, x.rank());
  op.Give(Permuted(x, order));
}

void Transpose(Op& op, int64_t one, int64_t other) {
  const Held x = op.TensorAt(0);
  op.Give(Viewing(x, x.Transposed(WrappedAxis(one, x.rank()), WrappedAxis(other, x.rank()))));
}

void MoveAxes(Op& op) {
  const Held x = op.TensorAt(0);
  const Axes from = op.Integers(1), to = op.Integers(2);
  Only(from.size() == to.size() && x.rank());
  Axes order = x.sizes;
  std::fill(order.begin(), order.end(), -1);
  for (int i = 0; i < from.size(); ++i) order[WrappedAxis(to[i], x.rank())] = WrappedAxis(from[i], x.rank());
  for (int axis = 0; axis < x.rank(); ++axis) {
    int64_t* const free = std::find(order.begin(), order.end(), -1);
    if (free != order.end() && !std::count(order.begin(), order.end(), axis)) *free = axis;
  }
  op.Give(Permuted(x, order));
}

void Expand(Op& op) {
  const Held x = op.TensorAt(0);
  Axes sizes = op.Integers(1);
  for (int axis = -std::min(x.rank(), sizes.size()); axis < 0; ++axis) {
    if (sizes[axis] == -1) sizes[axis] = x.sizes[axis];
  }
  op.Give(Expanded(x, sizes));
}

// The first input, and the axis that this one names.
std::pair<Held, int> AlongAxis(const Op& op, size_t input) {
  const Held x = op.TensorAt(0);
  Only(x.rank());
  return {x, WrappedAxis(op.Integer(input, 0), x.rank())};
}

void Narrow(Op& op) {
  const auto [x, axis] = AlongAxis(op, 1);
  const int64_t start = op.Integer(2);
  op.Give(Narrowed(x, axis, start < 0 ? start + x.sizes[axis] : start, op.Integer(3)));
}

void SplitEvenly(Op& op, const Held& x, int axis, int64_t length, int64_t count) {
  Only(count <= static_cast<int64_t>(Container::kMostItems));
  Container::Items parts;
  for (int64_t part = 0; part < count; ++part)
    parts.push_back(ValueOf(Narrowed(x, axis, part * length, std::min(length, x.sizes[axis] - part * length))));
  op.GiveList(std::move(parts));
}

void SplitUp(Op& op) {
  const auto [x, axis] = AlongAxis(op, 2);
  if (op[1].is_integer()) {
    const int64_t length = std::min(op.Integer(1), kMostItems);
    Only(length > 0);
    return SplitEvenly(op, x, axis, length, std::max<int64_t>(1, kernels::DivideUp(x.sizes[axis], length)));
  }
  Container::Items parts;
  int64_t start = 0;
  for (const Value& length : op.Items(1)) {
    parts.push_back(ValueOf(Narrowed(x, axis, start, length.integer())));
    start += length.integer();
  }
  Require(start == x.sizes[axis], "the lengths of a split do not add up to the tensor's");
  op.GiveList(std::move(parts));
}

void Chunk(Op& op) {
  const auto [x, axis] = AlongAxis(op, 2);
  const int64_t most = std::min(op.Integer(1), kMostItems);
  Only(most > 0);
  const int64_t length = kernels::DivideUp(x.sizes[axis], most);
  SplitEvenly(op, x, axis, length, length ? kernels::DivideUp(x.sizes[axis], length) : most);
}

void Unbind(Op& op) {
  const auto [x, axis] = AlongAxis(op, 1);
  Only(x.sizes[axis] <= static_cast<int64_t>(Container::kMostItems));
  Container::Items parts;
  for (int64_t index = 0; index < x.sizes[axis]; ++index) parts.push_back(ValueOf(Selected(x, axis, index)));
  op.GiveList(std::move(parts));
}

// Sliding windows, along a new last axis.
void Unfold(Op& op) {
  const auto [x, axis] = AlongAxis(op, 1);
  const int64_t length = op.Integer(2), step = op.Integer(3);
  Only(length > 0 && length <= x.sizes[axis] && step > 0);
  Held windows = Narrowed(x, axis, 0, (x.sizes[axis] - length) / step + 1, step);
  windows.sizes.Append(length);
  windows.strides.Append(x.strides[axis]);
  Only(AreWithin(windows.sizes));
  op.Give(windows);
}

// The strides refer to PyTorch's layout, which is surely ours only where both are contiguous.
void AsStrided(Op& op) {
  const Held x = op.TensorAt(0);
  Held view = x;
  view.sizes = op.Integers(1);
  view.strides = op.Integers(2);
  Only(x.IsContiguous() && !op.Has(3) && view.strides.size() == view.rank() && AreWithin(view.sizes));
  for (const int64_t stride : view.strides) Only(stride >= 0 && stride <= kMostItems);
  Only(view.Extent() <= x.count());
  op.Give(view);
}

void BroadcastAll(Op& op) {
  Axes sizes;
  for (const Value& each : op.Items(0)) sizes = Broadcast(sizes, op.TensorOf(each).sizes);
  Container::Items views;
  for (const Value& each : op.Items(0)) views.push_back(ValueOf(Expanded(op.TensorOf(each), sizes)));
  op.GiveList(std::move(views));
}

void MeshGrid(Op& op) {
  const Container::Items& lines = op.Items(0);
  const bool swaps = op.Text(1, "ij") == "xy" && lines.size() > 1;
  const auto axis_of = [&](int line) { return swaps && line < 2 ? 1 - line : line; };
  Axes sizes, ones;
  for (size_t axis = 0; axis < lines.size(); ++axis) {
    sizes.Append(op.TensorOf(lines[axis_of(axis)]).count());
    ones.Append(1);
  }
  Container::Items grids;
  for (const Value& line : lines) {
    const int axis = axis_of(grids.size());
    grids.push_back(ValueOf(Expanded(Reshaped(op, op.TensorOf(line), ones.With(axis, sizes[axis])), sizes)));
  }
  op.GiveList(std::move(grids));
}

}  // namespace

Held Narrowed(Held x, int axis, int64_t start, int64_t length, int64_t step) {
  const int64_t size = x.sizes[axis];
  Require(start >= 0 && start <= size && length >= 0 && length <= size - start, "a range exceeds its axis");
  if (length && x.count()) x.data = x.items<char>() + start * x.strides[axis] * x.item_bytes();
  x.sizes[axis] = length;
  if (length > 1) x.strides[axis] *= step;
  return x;
}

Held Selected(const Held& x, int axis, int64_t index) {
  Require(index >= -x.sizes[axis] && index < x.sizes[axis], "an index is out of range");
  return WithoutAxis(Narrowed(x, axis, index < 0 ? index + x.sizes[axis] : index, 1), axis);
}

std::pair<int64_t, int64_t> SliceOf(int64_t length, int64_t start, int64_t end, int64_t step) {
  Only(step > 0);
  for (int64_t* bound : {&start, &end}) *bound = std::clamp<int64_t>(*bound < 0 ? *bound + length : *bound, 0, length);
  return {start, end > start ? (end - start - 1) / step + 1 : 0};
}

Held Sliced(const Op& op, const Held& x, int axis, size_t first) {
  const int64_t step = op.Integer(first + 2, 1);
  const auto [start, length] = SliceOf(x.sizes[axis], op.Integer(first, 0), op.Integer(first + 1, INT64_MAX), step);
  return Narrowed(x, axis, start, length, step);
}

Held Unsqueezed(Held x, int axis) {
  x.strides = x.strides.Spliced(axis, 0, {axis < x.rank() ? x.sizes[axis] * x.strides[axis] : 1});
  x.sizes = x.sizes.Spliced(axis, 0, {1});
  return x;
}

Held Permuted(const Held& x, const Axes& order) {
  Only(order.size() == x.rank());
  Held view = x;
  for (int axis = 0; axis < x.rank(); ++axis) {
    Only(std::count(order.begin(), order.end(), axis) == 1);
    view.sizes[axis] = x.sizes[order[axis]];
    view.strides[axis] = x.strides[order[axis]];
  }
  return view;
}

Held MovedAxis(const Held& x, int from, int to) {
  Held view = WithoutAxis(x, from);
  view.sizes = view.sizes.Spliced(to, 0, {x.sizes[from]});
  view.strides = view.strides.Spliced(to, 0, {x.strides[from]});
  return view;
}

Held Expanded(const Held& x, const Axes& sizes) {
  Require(BroadcastsTo(x.sizes, sizes), "a tensor is expanded to a shape that it does not match");
  Only(AreWithin(sizes));
  Held view = Viewing(x, x.Expanded(sizes));
  for (int axis = -sizes.size(); axis < 0; ++axis) {
    if (sizes[axis] == 1) view.strides[axis] = -axis <= x.rank() ? x.strides[axis] : 1;
  }
  return view;
}

Held Reshaped(const Op& op, const Held& x, Axes sizes) {
  sizes = WithSizeInferred(sizes, x);
  if (std::optional<Held> view = ViewedAs(x, sizes)) return std::move(*view);
  return *ViewedAs(Contiguous(op, x), sizes);
}

// clang-format off
Operators Views() {
  Operators views = {
    {"alias", "self|a|x|number|flag", [](Op& op) { op.Give(op[0]); }},
    {"view", "self size", [](Op& op) { Only(!op[1].is_integer()); ViewOnly(op, op.Integers(1)); }},
    {"view_as", "self other", [](Op& op) { ViewOnly(op, op.TensorAt(1).sizes); }},
    {"reshape", "self shape|size", [](Op& op) { op.Give(Reshaped(op, op.TensorAt(0), op.Integers(1))); }},
    {"reshape_as", "self other", [](Op& op) { op.Give(Reshaped(op, op.TensorAt(0), op.TensorAt(1).sizes)); }},
    {"ravel", "self", [](Op& op) { op.Give(Reshaped(op, Contiguous(op, op.TensorAt(0)), {op.TensorAt(0).count()})); }},
    {"flatten", "self start_dim end_dim", Flatten},
    {"unflatten", "self dim sizes", Unflatten},
    {"squeeze", "self dim", Squeeze},
    {"unsqueeze", "self dim", [](Op& op) {
      const Held x = op.TensorAt(0);
      op.Give(Unsqueezed(x, WrappedAxis(op.Integer(1), x.rank() + 1)));
    }},
    {"permute", "self dims", Permute},
    {"transpose", "self dim0|axis0 dim1|axis1", [](Op& op) { Transpose(op, op.Integer(1), op.Integer(2)); }},
    {"t", "self", [](Op& op) { Only(op.TensorAt(0).rank() <= 2); Transpose(op, 0, -1); }},
    {"mT", "self|a", [](Op& op) { Transpose(op, -2, -1); }},
    {"movedim", "self source destination", MoveAxes},
    {"expand", "self size", Expand},
    {"expand_as", "self other", [](Op& op) { op.Give(Expanded(op.TensorAt(0), op.TensorAt(1).sizes)); }},
    {"slice", "self dim start end step", [](Op& op) {
      const auto [x, axis] = AlongAxis(op, 1);
      op.Give(Sliced(op, x, axis, 2));
    }},
    {"select", "self dim index", [](Op& op) {
      const auto [x, axis] = AlongAxis(op, 1);
      op.Give(Selected(x, axis, op.Integer(2)));
    }},
    {"narrow", "self dim start length", Narrow},
    {"split", "self split_size|split_sizes dim", SplitUp},
    {"chunk", "self chunks dim", Chunk},
    {"unbind", "self dim", Unbind},
    {"unfold", "self dimension size step", Unfold},
    {"as_strided", "self size stride storage_offset", AsStrided},
    {"broadcast_tensors", "tensors", BroadcastAll},
    {"meshgrid", "tensors indexing", MeshGrid},
  };
  for (Operator& view : views) view.computes = false;
  return views;
}
// clang-format on

}  // namespace torchrun::plan::operators
