#include "plan/steps/cache.h"

#include <cinttypes>

#include "plan/views.h"

namespace torchrun::plan {
namespace {

bool Overlap(const Tensor& one, const Tensor& other) {
  return one.floats() < other.floats() + other.Extent() && other.floats() < one.floats() + one.Extent();
}

class CacheKind final : public Ruled<CacheKind> {
 public:
  explicit CacheKind(const CacheWrite& form) : form_(form) {}

  const char* name() const override { return "write_cache"; }

  void Spell(Fields& fields) override {
    fields.Integer("axis", form_.axis, -kMostAxes, kMostAxes);
    fields.Flag("counts_back", form_.counts_back);
    fields.Flag("is_of_copy", form_.is_of_copy);
  }

  struct Work {
    Tensor cache, positions, source;
    int axis;
  };

  std::optional<Work> Admit(Inputs inputs) const {
    std::optional<Tensor> cache = inputs[0].AsFloats(), positions = inputs[1].AsTensor(), source = inputs[2].AsFloats();
    while (form_.counts_back && cache && source && source->rank() < cache->rank()) source = source->WithBatchAxis();
    if (!cache || !positions || !source || positions->type != Type::kInt64 || positions->rank() != 1 ||
        cache->rank() < 3 || form_.axis < -cache->rank() || form_.axis >= cache->rank() ||
        cache->Extent() < cache->count() || !(cache->is_writable || form_.is_of_copy) || Overlap(*cache, *source) ||
        source->sizes != cache->sizes.With(form_.axis, positions->count()))
      return std::nullopt;
    return Work{*cache, *positions, *source, static_cast<int>(form_.axis)};
  }

  void Run(Work work, Call& call) const {
    call.Begin("write_cache", {{"written", work.source.count()}});
    const int64_t count = work.positions.count();
    const kernels::Array<int64_t> positions(call.context, count);
    for (int64_t i = 0; i < count; ++i)
      positions[i] =
          Checked(work.positions.items<int64_t>()[i * work.positions.strides[0]], work.cache.sizes[work.axis]);
    if (!form_.is_of_copy || work.cache.is_donated) {
      call.outputs[0] = call.inputs[0];
    } else {
      const Tensor original = std::exchange(work.cache, work.cache.DenseAlike());
      work.cache.data = call.NewOutput(0, work.cache);
      MapTo(call.context, work.cache, original);
    }
    for (int64_t first = 0, end = 1; first < count; first = end++) {
      while (end < count && positions[end] == positions[end - 1] + 1) ++end;
      MapTo(call.context, work.cache.Narrowed(work.axis, positions[first], end - first),
            work.source.Narrowed(work.axis, first, end - first));
    }
  }

 private:
  int64_t Checked(int64_t position, int64_t capacity) const {
    if (position >= capacity) {
      throw BadInput(
          Format("The model's cache is full: it has %" PRId64 " positions, and this call needs position %" PRId64 ".",
                 capacity, position),
          "Give fewer tokens, start again with reset(), or export the model with a longer cache.", code::kCacheFull);
    }
    if (position < (form_.counts_back ? -capacity : 0)) throw IndexOutOfRange(position, capacity);
    return position < 0 ? position + capacity : position;
  }

  CacheWrite form_;
};

}  // namespace

bool WritesCache(const Plan& plan) {
  bool writes = false;
  ForEachStep(plan.body,
              [&](const Step& step) { writes |= dynamic_cast<const CacheKind*>(step.kind.get()) != nullptr; });
  return writes;
}

std::optional<Error> AsPastTheEnd(const std::string& cause) {
  if (!Contains(cause, "index") || !(Contains(cause, "out of range") || Contains(cause, "out of bounds")))
    return std::nullopt;
  return BadInput(cause,
                  "Check that the ids are in its vocabulary. If its positions have run out, start again with reset().",
                  code::kBadArguments);
}

KindPtr WriteCache(const CacheWrite& form) { return std::make_shared<CacheKind>(form); }

}  // namespace torchrun::plan
