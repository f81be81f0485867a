// Products of float32 tensors whose factors are no constant weights, or fit no layer's rule. They pack at every call.
#include <cmath>

#include "base/text.h"
#include "kernels/attention.h"
#include "kernels/convolution.h"
#include "plan/operators/copying.h"
#include "plan/operators/rows.h"
#include "plan/operators/views.h"
#include "plan/views.h"

namespace torchrun::plan::operators {
namespace {

const kernels::GemmKernel& ExactKernel() { return *Select(kernels::Operation::kGemm)->gemm; }

Held FloatsAt(const Op& op, size_t input) {
  const Held x = op.TensorAt(input);
  Only(x.type == Type::kFloat32);
  return x;
}

Held MatrixProduct(const Op& op, Held left, Held right) {
  Only(left.rank() && right.rank() && left.type == Type::kFloat32 && right.type == Type::kFloat32);
  if (left.rank() == 1) {
    const Held product = MatrixProduct(op, Unsqueezed(left, 0), right);
    return Selected(product, product.rank() - std::min(right.rank(), 2), 0);
  }
  if (right.rank() == 1) return Selected(MatrixProduct(op, left, Unsqueezed(right, 1)), left.rank() - 1, 0);
  const int64_t rows = left.sizes[-2], depth = left.sizes[-1], columns = right.sizes[-1];
  Require(right.sizes[-2] == depth, "the shapes of two matrices do not allow their product");
  const Axes batch = Broadcast(left.sizes.First(left.rank() - 2), right.sizes.First(right.rank() - 2));
  const auto batched = [&](int64_t height, int64_t width) { return batch.Spliced(batch.size(), 0, {height, width}); };
  const Held output = op.New(batched(rows, columns), Type::kFloat32);
  if (output.count() == 0 || depth == 0) {
    Fill(op, output, Value(0.0));
    return output;
  }
  const int64_t count = right.rank() == 2 ? 1 : batch.Product();
  left = Reshaped(op, Expanded(left, batched(rows, depth)), {count, -1, depth});
  if (left.strides[2] != 1 && depth > 1) left = Contiguous(op, left);
  right = Reshaped(op, right.rank() == 2 ? right : Expanded(right, batched(depth, columns)), {count, depth, columns});
  const auto heads = [](const Held& x) {
    return kernels::Heads{x.floats(), x.strides[0], 0, x.strides[1], x.sizes[2] > 1 ? x.strides[2] : 1};
  };
  MultiplyHeads(op.context(), ExactKernel(), {heads(left), heads(right), count, 1, left.sizes[1], depth, columns},
                output.floats());
  return output;
}

Held Turned(const Held& x) { return x.rank() < 2 ? x : Viewing(x, x.Transposed(-1, -2)); }

void AddProduct(Op& op) {
  const Held product = MatrixProduct(op, op.TensorAt(1), op.TensorAt(2)),
             addend = Expanded(FloatsAt(op, 0), product.sizes);
  const float beta = op.Real(3), alpha = op.Real(4);
  Only(alpha != 0);
  op.Give(MapReals(op, {&product, &addend},
                   [=](auto own, auto other) { return alpha * own + (beta == 0 ? 0 : beta * other); }));
}

void LinearLayer(Op& op) {
  const Held product = MatrixProduct(op, op.TensorAt(0), Turned(op.TensorAt(1)));
  op.Give(op.Has(2) ? Sum(op, product, FloatsAt(op, 2)) : product);
}

// Both have the same axes, along each of which one of them may have size 1. So has the result, along those in `summed`.
Held Contracted(const Op& op, Held left, Held right, AxisSet summed) {
  Axes groups[4];
  enum { kBoth, kLeftOnly, kSummed, kRightOnly };
  const Axes sizes = Broadcast(left.sizes, right.sizes);
  for (int axis = 0; axis < sizes.size(); ++axis) {
    const bool in_left = left.sizes[axis] == sizes[axis], in_right = right.sizes[axis] == sizes[axis];
    if (summed >> axis & 1 && !in_left) right = SumAlong(op, right, 1 << axis, true);
    if (summed >> axis & 1 && !in_right) left = SumAlong(op, left, 1 << axis, true);
    groups[summed >> axis & 1 ? kSummed : !in_right ? kLeftOnly : !in_left ? kRightOnly : kBoth].Append(axis);
  }
  Axes order, back = sizes, kept;
  for (const Axes& group : groups) order = order.Spliced(order.size(), 0, group);
  for (int place = 0; place < order.size(); ++place) {
    back[order[place]] = place;
    kept.Append(summed >> order[place] & 1 ? 1 : sizes[order[place]]);
  }
  const auto as_matrices = [&](const Held& x, int rows, int columns) {
    const auto size_of = [&](int group) {
      return std::accumulate(groups[group].begin(), groups[group].end(), int64_t{1},
                             [&](int64_t size, int64_t axis) { return size * x.sizes[axis]; });
    };
    return Reshaped(op, Permuted(x, order), {size_of(kBoth), size_of(rows), size_of(columns)});
  };
  return Permuted(
      Reshaped(op, MatrixProduct(op, as_matrices(left, kLeftOnly, kSummed), as_matrices(right, kSummed, kRightOnly)),
               kept),
      back);
}

// Each axis that an ellipsis stands for gets a digit, by its distance from the last.
std::string WithoutEllipsis(std::string term, int count) {
  const size_t at = term.find("...");
  Only(count >= 0 && count <= kMostAxes);
  return at == term.npos ? term : term.replace(at, 3, std::string("87654321").substr(kMostAxes - count));
}

void EinsteinSum(Op& op) {
  std::string equation(op.Text(0));
  equation.erase(std::remove(equation.begin(), equation.end(), ' '), equation.end());
  const size_t arrow = equation.find("->");
  Only(arrow != equation.npos);
  std::vector<std::string> terms = Split(equation.substr(0, arrow), ',');
  Only(terms.size() == op.Items(1).size());
  int widest = 0;
  for (size_t i = 0; i < terms.size(); ++i) {
    const int hidden =
        Contains(terms[i], "...") ? op.TensorOf(op.Items(1)[i]).rank() + 3 - static_cast<int>(terms[i].size()) : 0;
    terms[i] = WithoutEllipsis(terms[i], hidden);
    widest = std::max(widest, hidden);
  }
  const std::string wanted = WithoutEllipsis(equation.substr(arrow + 2), widest);
  std::string labels;  // those of the result come first
  for (const char label : wanted + Join(terms, "")) labels.append(labels.find(label) == labels.npos, label);
  Only(labels.size() <= kMostAxes && labels.compare(0, wanted.size(), wanted) == 0);
  Held result;
  for (size_t i = 0; i < terms.size(); ++i) {
    Held factor = op.TensorOf(op.Items(1)[i]);
    Only(factor.type == Type::kFloat32 && terms[i].size() == static_cast<size_t>(factor.rank()));
    Axes order;
    AxisSet summed = 0;
    const std::string later = wanted + Join({terms.begin() + i + 1, terms.end()}, "");
    for (const char label : labels) {
      if (later.find(label) == later.npos) summed |= 1 << order.size();
      const size_t own = terms[i].find(label);
      order.Append(own == std::string::npos ? factor.rank() : own);
      if (own == std::string::npos) factor = Unsqueezed(factor, factor.rank());
    }
    factor = Permuted(factor, order);  // which declines a label that repeats
    result = i ? Contracted(op, result, factor, summed) : summed ? SumAlong(op, factor, summed, true) : factor;
  }
  op.Give(Reshaped(op, result, result.sizes.First(wanted.size())));
}

void AttendAnyhow(Op& op) {
  enum { kQuery, kKey, kValue, kMask, kDropout, kIsCausal, kScale, kSharesHeads };
  const Held query = op.TensorAt(kQuery);
  Only(query.rank() >= 2 && query.count() && op.Real(kDropout) == 0 && !op.Flag(kIsCausal) && !op.Flag(kSharesHeads));
  const Held scale = op.TensorOf(Value(op.Real(kScale, 1 / std::sqrt(query.sizes[-1]))));
  Held scores = Product(op, MatrixProduct(op, query, Turned(op.TensorAt(kKey))), scale);
  if (op.Has(kMask)) {
    const Held mask = op.TensorAt(kMask), zero = op.TensorOf(Value(0.0)),
               hidden = op.TensorOf(Value(-double{INFINITY}));
    scores = Sum(op, scores, mask.type == Type::kBool ? Where(op, mask, zero, hidden) : mask);
  }
  op.Give(MatrixProduct(op, SoftmaxAlong(op, scores, scores.rank() - 1, /*is_safe=*/true), op.TensorAt(kValue)));
}

void ConvolveAnyhow(Op& op) {
  enum { kInput, kWeight, kBias, kStride, kPadding, kDilation, kGroups, kIsTransposed };
  constexpr int64_t kMost = 1 << 10;
  const Held x = FloatsAt(op, kInput), weight = FloatsAt(op, kWeight);
  const int64_t groups = op.Integer(kGroups), filters = weight.sizes[0];
  Only(!op.Flag(kIsTransposed) && (x.rank() == 3 || x.rank() == 4) && weight.rank() == x.rank() && x.count() &&
       weight.count());
  Only(groups > 0 && filters % groups == 0 && weight.sizes[1] * groups == x.sizes[1]);
  kernels::Window window;
  Axes sizes = x.sizes.With(1, filters);
  for (int axis = 2 - x.rank(); axis < 0; ++axis) {
    const auto read = [&](int input, int64_t least) {
      const Axes items = op.Integers(input);
      Only(items.size() == 1 || items.size() == x.rank() - 2);
      const int64_t item = items[items.size() == 1 ? 0 : axis];
      Only(item >= least && item <= kMost);
      return item;
    };
    kernels::Span& span = axis == -1 ? window.x : window.y;
    span = {weight.sizes[axis], read(kStride, 1), read(kDilation, 1), read(kPadding, 0), read(kPadding, 0)};
    sizes[axis] = span.Outputs(x.sizes[axis]);
    Only(sizes[axis]);
  }
  const Held bias = op.Has(kBias) ? Contiguous(op, FloatsAt(op, kBias)) : Held();
  Only(!op.Has(kBias) || bias.sizes == Axes{filters});
  const Held output = op.NewLike(Tensor::ChannelsLast(sizes), sizes, Type::kFloat32);
  if (groups > 1 && groups == filters && groups == x.sizes[1]) {
    kernels::Depthwise(ImageOf(weight), bias.floats())
        .Convolve(op.context(), ImageOf(x), window, {output.floats(), filters}, {});
  } else {
    const kernels::Weights packed(op.context(), ExactKernel(), ImageOf(weight), bias.floats(), groups);
    Convolve(op.context(), ImageOf(x), window, packed, {output.floats(), filters});
  }
  op.Give(x.rank() == 4 && !x.IsContiguous() && x.IsChannelsLast() ? output : Contiguous(op, output));
}

}  // namespace

// clang-format off
Operators Products() {
  return {
    {"matmul", "self other|mat2|vec|tensor", [](Op& op) { op.Give(MatrixProduct(op, op.TensorAt(0), op.TensorAt(1))); }},
    {"addmm", "self mat1|batch1 mat2|batch2 beta alpha", AddProduct},
    {"linear", "input weight bias", LinearLayer},
    {"outer", "self vec2", [](Op& op) {
      Only(op.TensorAt(0).rank() == 1 && op.TensorAt(1).rank() == 1);
      op.Give(Product(op, Unsqueezed(op.TensorAt(0), 1), op.TensorAt(1)));
    }},
    {"einsum", "equation tensors", EinsteinSum},
    {"scaled_dot_product_attention", "query key value attn_mask dropout_p is_causal scale enable_gqa", AttendAnyhow},
    {"convolution", "input weight bias stride padding dilation groups transposed", ConvolveAnyhow},
  };
}
// clang-format on

}  // namespace torchrun::plan::operators
