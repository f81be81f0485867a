#include "plan/steps/visible_keys.h"

#include <cstring>

#include "plan/views.h"

namespace torchrun::plan {
namespace {

// Models hide a key with minus infinity, the least float, or this. Beside any real score, its weight is exactly 0.
constexpr float kHidingScore = -1e9;

// Most of a cache is hidden by one value, so that is passed over in pieces.
template <typename Item, typename IsHidden>
kernels::Range VisibleInRow(const Item* row, int64_t count, const IsHidden& is_hidden) {
  constexpr int64_t kPiece = 64 / sizeof(Item);
  const auto is_hidden_piece = [&](const Item* first) {
    return is_hidden(*first) && std::memcmp(first, first + 1, (kPiece - 1) * sizeof(Item)) == 0;
  };
  int64_t begin = 0, end = count;
  while (end >= kPiece && is_hidden_piece(row + end - kPiece)) end -= kPiece;
  while (end > 0 && is_hidden(row[end - 1])) --end;
  while (begin + kPiece <= end && is_hidden_piece(row + begin)) begin += kPiece;
  while (begin < end && is_hidden(row[begin])) ++begin;
  return {begin, end};
}

}  // namespace

std::optional<kernels::Range> VisibleKeys(const Tensor& mask, const kernels::SoftmaxRow& meaning, int64_t* ends) {
  if (mask.strides[-1] != 1 || (meaning.mask_fills && !(meaning.fill <= kHidingScore))) return std::nullopt;
  const int64_t keys = mask.sizes[-1], queries = mask.sizes[-2];
  Tensor rows = mask;  // of one query
  for (int axis = 0; axis < rows.rank(); ++axis) {
    if (axis >= rows.rank() - 2 || rows.strides[axis] == 0) rows.sizes[axis] = 1;
  }
  kernels::Range all{keys, 0};
  bool each_sees_some = true;
  for (int64_t query = 0; query < queries; ++query) {
    ends[query] = 0;
    ForEachOffset(rows, [&](int64_t offset) {
      offset += query * mask.strides[-2];
      const kernels::Range own =
          mask.type == Type::kFloat32
              ? VisibleInRow(mask.floats() + offset, keys, [](float score) { return score <= kHidingScore; })
              : VisibleInRow(mask.items<uint8_t>() + offset, keys,
                             [&](uint8_t flag) { return (flag != 0) == meaning.mask_fills; });
      each_sees_some &= own.begin < own.end;
      all = {std::min(all.begin, own.begin), std::max(all.end, own.end)};
      ends[query] = std::max(ends[query], own.end);
    });
  }
  for (int64_t query = 0; query < queries; ++query) ends[query] -= all.begin;
  return each_sees_some ? std::optional(all) : std::nullopt;
}

}  // namespace torchrun::plan
