// For a few queries, packing the keys would cost more than scoring them. So the keys are cut into strips, each strip
// gives its own share of the softmax, and the shares are joined. Threads can then split even one head.
#include <cmath>

#include "kernels/attention.h"

namespace torchrun::kernels {
namespace {

// A row is one query of one head. Those that share a head of the key are a group.
class QueryGroups {
 public:
  QueryGroups(const Context& context, const Attention& a)
      : context_(context),
        a_(a),
        key_heads_(a.heads / a.heads_per_key),
        rows_(a.heads_per_key * a.queries),
        strips_(DivideUp(a.keys, kStripKeys)),
        shares_(context, count() * strips_ * rows_),
        sums_(context, count() * strips_ * rows_ * a.value_features) {}

  int64_t count() const { return a_.batches * key_heads_; }
  int64_t strips() const { return strips_; }

  void Attend(int64_t group, int64_t strip) const {
    const int64_t batch = group / key_heads_, key_head = group % key_heads_, first_key = strip * kStripKeys;
    AttentionStrip s{};
    s.keys = {a_.key.At(batch, key_head, first_key), a_.key.position_stride};
    s.values = {a_.value.At(batch, key_head, first_key), a_.value.position_stride};
    s.count = std::min<int64_t>(kStripKeys, a_.keys - first_key);
    s.features = a_.features;
    s.value_features = a_.value_features;
    s.softmax = a_.softmax;
    for (int64_t first = 0; first < rows_; first += kStripQueries) {
      s.query_count = std::min<int64_t>(kStripQueries, rows_ - first);
      for (int i = 0; i < s.query_count; ++i) {
        const int64_t head = HeadOf(group, first + i), query = (first + i) % a_.queries;
        s.queries[i] = a_.query.At(batch, head, query);
        s.masks[i] = a_.mask.data ? a_.mask.At(batch, head, query) + first_key : nullptr;
      }
      s.shares = &shares_[PlaceOf(group, strip, first)];
      s.sums = {&sums_[PlaceOf(group, strip, first) * a_.value_features], a_.value_features};
      context_.vectors->attend(s);
    }
  }

  void Join(int64_t group, float* output) const {
    const int64_t features = a_.value_features;
    for (int64_t row = 0; row < rows_; ++row) {
      float peak = -INFINITY, total = 0;
      for (int64_t strip = 0; strip < strips_; ++strip) peak = std::max(peak, shares_[PlaceOf(group, strip, row)].peak);
      const auto factor = [&](int64_t strip) {
        const float own = shares_[PlaceOf(group, strip, row)].peak;
        return own == peak ? 1 : std::exp(own - peak);
      };
      for (int64_t strip = 0; strip < strips_; ++strip)
        total += factor(strip) * shares_[PlaceOf(group, strip, row)].total;
      if (total == 0 && a_.softmax.hidden_gives_zeros) total = 1;
      float* const mixed =
          output + ((group / key_heads_ * a_.queries + row % a_.queries) * a_.heads + HeadOf(group, row)) * features;
      std::fill_n(mixed, features, 0.f);
      for (int64_t strip = 0; strip < strips_; ++strip)
        context_.vectors->add_multiple(&sums_[PlaceOf(group, strip, row) * features], factor(strip) / total, mixed,
                                       features);
    }
  }

 private:
  int64_t HeadOf(int64_t group, int64_t row) const { return group % key_heads_ * a_.heads_per_key + row / a_.queries; }
  int64_t PlaceOf(int64_t group, int64_t strip, int64_t row) const { return (group * strips_ + strip) * rows_ + row; }

  const Context& context_;
  const Attention& a_;
  const int64_t key_heads_, rows_, strips_;
  const Array<SoftmaxShare> shares_;
  const Floats sums_;
};

}  // namespace

bool CanAttendInPlace(const Attention& a) {
  constexpr int64_t kMostQueries = 4;
  return a.queries <= kMostQueries && !a.is_causal && a.key.feature_stride == 1 && a.value.feature_stride == 1;
}

void AttendInPlace(const Context& context, const Attention& a, float* output) {
  const QueryGroups groups(context, a);
  const int64_t numbers = groups.count() * a.keys * (a.features + a.value_features);
  const int64_t work = numbers * (a.heads_per_key * a.queries + kWorkPerNumber);
  ForEachBlock(context, {groups.count()}, {groups.strips()}, work, [&](Range own, Range strips) {
    for (int64_t group = own.begin; group < own.end; ++group) {
      for (int64_t strip = strips.begin; strip < strips.end; ++strip) groups.Attend(group, strip);
    }
  });
  for (int64_t group = 0; group < groups.count(); ++group) groups.Join(group, output);
}

}  // namespace torchrun::kernels
