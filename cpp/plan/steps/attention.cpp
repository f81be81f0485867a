#include "plan/steps/attention.h"

#include <cmath>

#include "kernels/attention.h"
#include "plan/steps/visible_keys.h"
#include "plan/views.h"

namespace torchrun::plan {
namespace {

// With fewer, packing the right side would take longer than the product.
constexpr int64_t kLeastRowsToPack = 4;

kernels::Heads HeadsOf(const Tensor& tensor) {
  const auto stride = [&](int axis) { return tensor.sizes[axis] == 1 ? 0 : tensor.strides[axis]; };
  const int rank = tensor.rank();
  return {tensor.floats(), rank > 2 ? stride(0) : 0, rank > 3 ? stride(1) : 0, stride(-2), tensor.strides[-1]};
}

struct AttentionWork {
  Tensor query, key, value;  // [batch][head][position][feature], of which the first two may be missing
  std::optional<Tensor> mask = {};
  kernels::SoftmaxRow softmax = {};
  bool is_causal = false;

  Axes scores() const { return query.sizes.With(-1, key.sizes[-2]); }
  int64_t HeadsOf(const Tensor& tensor) const { return query.rank() > 3 ? tensor.sizes[1] : 1; }

  bool ShapesAgree(bool shares_heads) const {
    const int rank = query.rank();
    if (rank < 2 || rank > 4 || key.rank() != rank || value.rank() != rank || key.sizes[-1] != query.sizes[-1] ||
        key.sizes.First(rank - 1) != value.sizes.First(rank - 1))
      return false;
    const int64_t heads = HeadsOf(query), key_heads = HeadsOf(key);
    return (rank == 2 || key.sizes[0] == query.sizes[0] || key.sizes[0] == 1) &&
           (key_heads == heads || key_heads == 1 || (shares_heads && heads % key_heads == 0));
  }

  bool TakeMask(const Value& given, bool takes_floats, bool takes_flags) {
    mask = given.AsTensor();
    if (!mask) return given.is_none();
    return mask->rank() > 0 && BroadcastsTo(mask->sizes, scores()) &&
           ((takes_floats && mask->type == Type::kFloat32) || (takes_flags && mask->type == Type::kBool));
  }
};

// As floats of the scores' shape, with adjacent keys.
Tensor MaskFor(const kernels::Context& context, const AttentionWork& work, kernels::Floats& room) {
  Tensor mask = work.mask->Expanded(work.scores());
  for (int axis = 0; axis + 1 < mask.rank(); ++axis) {
    if (mask.strides[axis] == 0) mask.sizes[axis] = 1;
  }
  if (mask.type == Type::kFloat32) return WithAdjacentLastAxis(context, mask, room).Expanded(work.scores());
  const float values[] = {work.softmax.mask_fills ? 0 : -INFINITY, work.softmax.mask_fills ? 1.f : 0};
  room = {context, mask.count()};
  float* to = room.data();
  ForEachOffset(mask, [&](int64_t offset) { *to++ = values[static_cast<const uint8_t*>(mask.data)[offset] != 0]; });
  Tensor floats = Tensor::Dense(mask.sizes);
  floats.data = room.data();
  return floats.Expanded(work.scores());
}

// Leaves only the keys that some query sees. Gives the end of each query's, or null if all are left.
const int64_t* DropHiddenKeys(const kernels::Context& context, AttentionWork& work, kernels::Array<int64_t>& room) {
  room = {context, work.query.sizes[-2]};
  const Tensor mask = work.mask->Expanded(work.scores());
  const std::optional<kernels::Range> visible = VisibleKeys(mask, work.softmax, room.data());
  if (!visible) return nullptr;
  work.key = work.key.Narrowed(-2, visible->begin, Size(*visible));
  work.value = work.value.Narrowed(-2, visible->begin, Size(*visible));
  work.mask = mask.Narrowed(-1, visible->begin, Size(*visible));
  return room.data();
}

void RunAttention(AttentionWork work, const KeysAndValues& reading, Call& call) {
  kernels::Array<int64_t> seen_room;
  const int64_t* const seen =
      reading.skips_hidden && work.mask ? DropHiddenKeys(call.context, work, seen_room) : nullptr;
  const kernels::Kernel& kernel = *Select(kernels::Operation::kGemm);
  call.Begin("packed_attention", kernel.name, {{"keys", work.key.sizes[-2]}, {"features", work.key.sizes[-1]}});
  const Axes sizes = work.query.sizes.With(-1, work.value.sizes[-1]);
  float* const output =
      call.NewOutput(0, sizes.size() == 4 ? Tensor::Dense(sizes, {3, 1, 2, 0}) : Tensor::Dense(sizes));
  kernels::Floats query_room, mask_room;
  kernels::Attention a{};
  a.query = HeadsOf(WithAdjacentLastAxis(call.context, work.query, query_room));
  a.key = HeadsOf(work.key);
  a.value = HeadsOf(work.value);
  if (work.mask) a.mask = HeadsOf(MaskFor(call.context, work, mask_room));
  a.batches = sizes.size() > 2 ? sizes[0] : 1;
  a.heads = work.HeadsOf(work.query);
  a.heads_per_key = a.heads / work.HeadsOf(work.key);
  a.queries = sizes[-2];
  a.keys = work.key.sizes[-2];
  a.features = work.query.sizes[-1];
  a.value_features = sizes[-1];
  a.softmax = work.softmax;
  a.is_causal = work.is_causal;
  // As libtorch does where its fused kernel does not apply.
  a.adds_causal_mask = sizes.size() != 4 || a.features != a.value_features;
  a.seen = seen;
  CanAttendInPlace(a) ? AttendInPlace(call.context, a, output) : Attend(call.context, *kernel.gemm, a, output);
}

class AttentionOperatorKind final : public Ruled<AttentionOperatorKind> {
 public:
  explicit AttentionOperatorKind(const KeysAndValues& reading) : reading_(reading) {}

  const char* name() const override { return "attention"; }

  void Spell(Fields& fields) override { reading_.Spell(fields); }

  std::optional<AttentionWork> Admit(Inputs inputs) const {
    enum { kQuery, kKey, kValue, kMask, kDropout, kIsCausal, kScale, kSharesHeads };
    const auto query = inputs[kQuery].AsFloats(), key = inputs[kKey].AsFloats(), value = inputs[kValue].AsFloats();
    if (!query || !key || !value || inputs[kDropout].AsNumber() != 0) return std::nullopt;
    AttentionWork work{*query, *key, *value};
    work.is_causal = inputs[kIsCausal].flag();
    if (!work.ShapesAgree(reading_.shares_heads || inputs[kSharesHeads].flag()) ||
        !work.TakeMask(inputs[kMask], true, true) || (work.is_causal && work.mask))
      return std::nullopt;
    work.softmax.scale = inputs[kScale].AsNumber().value_or(1 / std::sqrt(query->sizes[-1]));
    work.softmax.hidden_gives_zeros = true;
    return work;
  }

  void Run(const AttentionWork& work, Call& call) const { RunAttention(work, reading_, call); }

 private:
  KeysAndValues reading_;
};

class WrittenAttentionKind final : public Ruled<WrittenAttentionKind> {
 public:
  explicit WrittenAttentionKind(const WrittenAttention& form) : form_(form) {}

  const char* name() const override { return "written_attention"; }
  void Spell(Fields& fields) override {
    form_.reading.Spell(fields);
    bool is_capped = form_.cap != 0;
    fields.Flag("is_capped", is_capped);
    if (is_capped) fields.Real("cap", form_.cap);
    fields.Flag("mask_hides", form_.mask_hides);
    fields.Flag("divides", form_.divides);
    fields.Flag("needs_three_axes", form_.needs_three_axes);
    fields.Integer("axis", form_.axis, -kMostAxes, kMostAxes);
  }

  std::optional<AttentionWork> Admit(Inputs inputs) const {
    enum { kQuery, kKey, kValue, kMask, kScale, kFilling };
    const auto query = inputs[kQuery].AsFloats(), key = inputs[kKey].AsFloats(), value = inputs[kValue].AsFloats();
    const auto number = [&](int input) { return inputs[input].is_none() ? 1 : inputs[input].AsNumber(); };
    const std::optional<double> scale = number(kScale), filling = number(kFilling);
    if (!query || !key || !value || !scale || !filling || key->rank() < 2 ||
        (form_.axis != -1 && form_.axis != query->rank() - 1) ||
        (form_.needs_three_axes && (query->rank() != 3 || key->sizes[0] != query->sizes[0])))
      return std::nullopt;
    AttentionWork work{*query, form_.reading.shares_heads ? *key : key->Transposed(-1, -2), *value};
    if (!work.ShapesAgree(form_.reading.shares_heads) ||
        !work.TakeMask(inputs[kMask], !form_.mask_hides, form_.mask_hides))
      return std::nullopt;
    work.softmax.scale = form_.divides ? 1 / *scale : *scale;
    work.softmax.mask_fills = form_.mask_hides;
    work.softmax.fill = *filling;
    work.softmax.cap = form_.cap;
    return work;
  }

  void Run(const AttentionWork& work, Call& call) const { RunAttention(work, form_.reading, call); }

 private:
  WrittenAttention form_;
};

class BatchedProductKind final : public Ruled<BatchedProductKind> {
 public:
  explicit BatchedProductKind(bool needs_three_axes) : needs_three_axes_(needs_three_axes) {}

  const char* name() const override { return "batched_product"; }
  void Spell(Fields& fields) override { fields.Flag("needs_three_axes", needs_three_axes_); }

  struct Work {
    Tensor left, right;
  };

  std::optional<Work> Admit(Inputs inputs) const {
    const std::optional<Tensor> left = inputs[0].AsFloats(), right = inputs[1].AsFloats();
    const int rank = left ? left->rank() : 0;
    if (!right || rank < 3 || rank > 4 || right->rank() != rank || left->sizes[-1] != right->sizes[-2] ||
        left->sizes[-2] < kLeastRowsToPack || (needs_three_axes_ && (rank != 3 || right->sizes[0] != left->sizes[0])) ||
        !BroadcastsTo(right->sizes.First(rank - 2), left->sizes.First(rank - 2)))
      return std::nullopt;
    return Work{*left, *right};
  }

  void Run(const Work& work, Call& call) const {
    const kernels::Kernel& kernel = *Select(kernels::Operation::kGemm);
    call.Begin("packed_matmul", kernel.name, {{"depth", work.left.sizes[-1]}});
    const Axes& sizes = work.left.sizes;
    const int64_t columns = work.right.sizes[-1];
    float* const output = call.NewOutput(0, Tensor::Dense(sizes.With(-1, columns)));
    kernels::Floats room;
    MultiplyHeads(call.context, *kernel.gemm,
                  {HeadsOf(WithAdjacentLastAxis(call.context, work.left, room)), HeadsOf(work.right), sizes[0],
                   sizes.size() == 4 ? sizes[1] : 1, sizes[-2], sizes[-1], columns},
                  output);
  }

 private:
  bool needs_three_axes_;
};

}  // namespace

void KeysAndValues::Spell(Fields& fields) {
  fields.Flag("shares_heads", shares_heads);
  fields.Flag("skips_hidden", skips_hidden);
}

KindPtr AttentionOperator(const KeysAndValues& reading) { return std::make_shared<AttentionOperatorKind>(reading); }
KindPtr Attention(const WrittenAttention& form) { return std::make_shared<WrittenAttentionKind>(form); }
KindPtr BatchedProduct(bool needs_three_axes) { return std::make_shared<BatchedProductKind>(needs_three_axes); }

}  // namespace torchrun::plan
