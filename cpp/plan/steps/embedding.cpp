#include "plan/steps/embedding.h"

#include "plan/views.h"

namespace torchrun::plan {
namespace {

class EmbeddingKind final : public Ruled<EmbeddingKind> {
 public:
  EmbeddingKind(int64_t rows, int64_t features, std::shared_ptr<const PackedWeights> table)
      : rows_(rows), features_(features), table_(std::move(table)) {}

  const char* name() const override { return "packed_embedding"; }
  std::string Takes() const override { return "ids of int64 or int32"; }

  void Spell(Fields& fields) override {
    fields.Integer("filters", rows_, 1, kMostItems);
    fields.Integer("channels", features_, 1, kMostItems);
    fields.Weights(table_);
    if (fields.is_reading()) RequireInFile(table_->FitLinear(features_, rows_), "an embedding's table does not fit it");
  }

  std::optional<Tensor> Admit(Inputs inputs) const {
    const std::optional<Tensor> ids = inputs[0].AsTensor();
    return ids && ids->rank() < kMostAxes && (ids->type == Type::kInt64 || ids->type == Type::kInt32) ? ids
                                                                                                      : std::nullopt;
  }

  void Run(const Tensor& ids, Call& call) const {
    call.Begin("packed_embedding");
    float* row = call.NewOutput(0, Tensor::Dense(ids.sizes.Spliced(ids.rank(), 0, {features_})));
    ForEachOffset(ids, [&](int64_t offset) {
      const int64_t id = ids.type == Type::kInt64 ? ids.items<int64_t>()[offset] : ids.items<int32_t>()[offset];
      if (id < 0 || id >= rows_) throw IndexOutOfRange(id, rows_);
      table_->UnpackFilter(call.context, id, std::exchange(row, row + features_));
    });
  }

 private:
  int64_t rows_, features_;
  std::shared_ptr<const PackedWeights> table_;
};

}  // namespace

KindPtr Embedding(int64_t rows, int64_t features, std::shared_ptr<const PackedWeights> table) {
  return std::make_shared<EmbeddingKind>(rows, features, std::move(table));
}

}  // namespace torchrun::plan
