// Operators that only move items about: joining, padding, repeating, rolling and shuffling.
#include "plan/operators/copying.h"
#include "plan/operators/division.h"
#include "plan/operators/indexing.h"
#include "plan/operators/views.h"

namespace torchrun::plan::operators {
namespace {

// part(0) and so on, along an axis that may count from the end.
template <typename Part>
Held Joined(const Op& op, size_t count, int64_t given_axis, const Part& part) {
  // For old programs' sake, PyTorch lets an empty vector join anything.
  const auto is_skipped = [](const Held& each) { return each.sizes == Axes{0}; };
  Only(count > 0);
  Held first = part(0);
  for (size_t index = 1; index < count && is_skipped(first); ++index) first = part(index);
  Only(first.rank());
  const int axis = WrappedAxis(given_axis, first.rank());
  Axes sizes = first.sizes.With(axis, 0);
  Type type = first.type;
  bool is_channels_last = first.rank() == 4;
  for (size_t index = 0; index < count; ++index) {
    const Held each = part(index);
    type = Promoted(type, each.type);
    if (is_skipped(each)) continue;
    Require(each.rank() == first.rank() && each.sizes.With(axis, 0) == sizes.With(axis, 0),
            "tensors of different sizes are joined");
    sizes[axis] += each.sizes[axis];
    is_channels_last &= each.IsChannelsLast() && !each.IsContiguous();
  }
  const Held output = is_channels_last ? op.NewLike(first, sizes, type) : op.New(sizes, type);
  for (size_t index = 0, start = 0; index < count; ++index) {
    const Held each = part(index);
    if (is_skipped(each)) continue;
    Copy(op, Narrowed(output, axis, start, each.sizes[axis]), each);
    start += each.sizes[axis];
  }
  return output;
}

void Concatenate(Op& op) {
  op.Give(Joined(op, op.Items(0).size(), op.Integer(1), [&](size_t index) { return op.TensorOf(op.Items(0)[index]); }));
}

void StackUp(Op& op) {
  op.Give(Joined(op, op.Items(0).size(), op.Integer(1), [&](size_t index) {
    const Held part = op.TensorOf(op.Items(0)[index]);
    return Unsqueezed(part, WrappedAxis(op.Integer(1), part.rank() + 1));
  }));
}

void Difference(Op& op) {
  Axes given;  // the inputs that are joined
  for (const size_t input : {3, 0, 4}) {
    if (op.Has(input)) given.Append(input);
  }
  Held x = Joined(op, given.size(), op.Integer(2), [&](size_t index) { return op.TensorAt(given[index]); });
  const int axis = op.Axis(2, x);
  Only(op.Integer(1) > 0);  // otherwise nothing is joined
  for (int64_t left = op.Integer(1); left > 0 && x.sizes[axis] > 0; --left) {
    const Held later = Narrowed(x, axis, 1, x.sizes[axis] - 1), earlier = Narrowed(x, axis, 0, x.sizes[axis] - 1);
    x = Map(op, {&later, &earlier}, [](auto a, auto b) { return a - b; });
  }
  op.Give(x);
}

// Two for each axis, from the last.
Axes PaddingOf(const Op& op, const Held& x) {
  const Axes padding = op.Integers(1);
  Only(padding.size() % 2 == 0 && padding.size() <= 2 * x.rank());
  for (const int64_t width : padding) Only(width > -kMostItems && width < kMostItems);
  return padding;
}

void PadWithNumber(Op& op, const Value& number) {
  Held x = op.TensorAt(0);
  const Axes padding = PaddingOf(op, x);
  Axes sizes = x.sizes;
  for (int pair = 0; pair < padding.size(); pair += 2) sizes[-1 - pair / 2] += padding[pair] + padding[pair + 1];
  const Held output = op.NewLike(x, sizes, x.type);
  Held inside = output;
  for (int pair = 0; pair < padding.size(); pair += 2) {
    const int axis = x.rank() - 1 - pair / 2;
    const int64_t cut = std::max<int64_t>(0, -padding[pair]),
                  kept = x.sizes[axis] - cut + std::min<int64_t>(0, padding[pair + 1]);
    Only(kept >= 0);
    x = Narrowed(x, axis, cut, kept);
    inside = Narrowed(inside, axis, padding[pair] + cut, kept);
  }
  Fill(op, output, number.is_none() ? Value(false) : number);
  Copy(op, inside, x);
  op.Give(output);
}

void PadWithItems(Op& op, std::string_view mode) {
  Held x = op.TensorAt(0);
  const Axes padding = PaddingOf(op, x);
  Only(padding.size() && (mode == "reflect" || mode == "replicate" || mode == "circular"));
  for (int pair = 0; pair < padding.size(); pair += 2) {
    const int axis = x.rank() - 1 - pair / 2;
    const int64_t size = x.sizes[axis], before = padding[pair], widest = std::max(before, padding[pair + 1]);
    Only(size > 0 && (mode == "replicate" || widest < size + (mode == "circular")));
    Only(std::min(before, padding[pair + 1]) >= 0);
    x = Picked(op, x, axis, size + before + padding[pair + 1], [&, letter = mode[2]](int64_t place) {
      const int64_t index = place - before;
      if (letter == 'f') return size - 1 - std::abs(size - 1 - std::abs(index));
      return letter == 'p' ? std::clamp<int64_t>(index, 0, size - 1) : FlooredRemainder(index, size);
    });
  }
  op.Give(x);
}

void Repeat(Op& op) {
  Held x = op.TensorAt(0);
  Axes times = op.Integers(1);
  while (times.size() < x.rank()) times = times.Spliced(0, 0, {1});
  while (x.rank() < times.size()) x = Unsqueezed(x, 0);
  Only(AreWithin(times));
  if (times.Product() == 1) x = Clone(op, x);
  for (int axis = x.rank() - 1; axis >= 0; --axis) {
    if (times[axis] == 1) continue;
    const Held copies = Expanded(Unsqueezed(x, axis), x.sizes.Spliced(axis, 0, {times[axis]})),
               dense = op.New(copies.sizes, x.type);
    Copy(op, dense, copies);
    x = Reshaped(op, dense, x.sizes.With(axis, x.sizes[axis] * times[axis]));
  }
  op.Give(Contiguous(op, x));
}

// Without an axis, these operators go by the items in order.
Held FlatUnless(bool has_axis, const Op& op, const Held& x) { return has_axis ? x : Reshaped(op, x, {x.count()}); }

void RepeatEach(Op& op) {
  const Held x = FlatUnless(op.Has(2), op, op.TensorAt(0));
  const int64_t times = op.Integer(1);
  Only(x.rank() && times >= 0 && times <= kMostItems);
  const int axis = WrappedAxis(op.Integer(2, 0), x.rank());
  op.Give(Contiguous(op, Picked(op, x, axis, x.sizes[axis] * times, [&](int64_t place) { return place / times; })));
}

void Roll(Op& op) {
  const Held given = op.TensorAt(0);
  const Axes shifts = op.Integers(1), axes = op.Integers(2);
  Only(given.rank() && shifts.size() == std::max(1, axes.size()));
  Held x = FlatUnless(axes.size(), op, given);
  for (int i = 0; i < shifts.size(); ++i) {
    const int axis = WrappedAxis(axes[i], x.rank());
    const int64_t size = x.sizes[axis], shift = FlooredRemainder(shifts[i], size);
    x = Picked(op, x, axis, size, [&](int64_t place) { return FlooredRemainder(place - shift, size); });
  }
  op.Give(Reshaped(op, x, given.sizes));
}

void Flip(Op& op) {
  Held x = op.TensorAt(0);
  if (!x.rank() || !op.Integers(1).size()) return op.Give(Clone(op, x));
  for (const int64_t given : op.Integers(1)) {
    const int axis = WrappedAxis(given, x.rank());
    x = Picked(op, x, axis, x.sizes[axis], [last = x.sizes[axis] - 1](int64_t place) { return last - place; });
  }
  op.Give(x);
}

// Between channels and pixels.
template <bool kSpreads>
void ShufflePixels(Op& op) {
  const Held x = op.TensorAt(0);
  const int64_t by = op.Integer(1);
  Only(x.rank() >= 3 && x.count() && by > 0 && by < 1 << 15);
  const int64_t channels = x.sizes[-3], height = x.sizes[-2], width = x.sizes[-1];
  const Axes sizes = kSpreads ? Axes{channels / (by * by), height * by, width * by}
                              : Axes{channels * by * by, height / by, width / by};
  const int64_t images = x.count() / (channels * height * width);
  const Held parts =
      kSpreads ? Permuted(Reshaped(op, x, {images, sizes[0], by, by, height, width}), {0, 1, 4, 2, 5, 3})
               : Permuted(Reshaped(op, x, {images, channels, sizes[1], by, sizes[2], by}), {0, 1, 3, 5, 2, 4});
  const Held output = op.New(parts.sizes, x.type);
  Copy(op, output, parts);
  op.Give(Reshaped(op, output, x.sizes.Spliced(x.rank() - 3, 3, sizes)));
}

}  // namespace

// clang-format off
Operators Joining() {
  return {
    {"cat", "tensors dim", Concatenate},
    {"stack", "tensors dim", StackUp},
    {"diff", "self n dim prepend append", Difference},
    {"pad", "self pad mode value", [](Op& op) {
      const std::string_view mode = op.Text(2, "constant");
      mode == "constant" ? PadWithNumber(op, op[3]) : PadWithItems(op, mode);
    }},
    {"reflection_pad", "self padding", [](Op& op) { PadWithItems(op, "reflect"); }},
    {"replication_pad", "self padding", [](Op& op) { PadWithItems(op, "replicate"); }},
    {"repeat", "self repeats|dims", Repeat},
    {"repeat_interleave", "self repeats dim output_size", RepeatEach},
    {"roll", "self shifts dims", Roll},
    {"flip", "self dims", Flip},
    {"pixel_shuffle", "self upscale_factor", ShufflePixels<true>},
    {"pixel_unshuffle", "self downscale_factor", ShufflePixels<false>},
  };
}
// clang-format on

}  // namespace torchrun::plan::operators
