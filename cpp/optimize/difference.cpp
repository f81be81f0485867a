#include "optimize/difference.h"

#include <ATen/ScalarOps.h>
#include <ATen/ops/view_as_real.h>

#include <cmath>

#include "model/convert.h"

namespace torchrun {
namespace {

class Comparison {
 public:
  Difference Of(const c10::IValue& actual, const c10::IValue& expected) {
    Add(actual, expected);
    difference_.relative = std::sqrt(squared_error_ / std::max(squared_size_, 1e-300));
    return difference_;
  }

 private:
  void Expect(bool same) { difference_.same_structure &= same; }

  void AddAll(at::ArrayRef<c10::IValue> actual, at::ArrayRef<c10::IValue> expected) {
    Expect(actual.size() == expected.size());
    for (size_t i = 0; i < std::min(actual.size(), expected.size()); ++i) Add(actual[i], expected[i]);
  }

  void Add(const c10::IValue& actual, const c10::IValue& expected) {
    if (actual.tagKind() != expected.tagKind()) return Expect(false);
    if (actual.isTensor()) return AddTensor(actual.toTensor(), expected.toTensor());
    if (actual.isDouble())
      return AddTensor(c10::scalar_to_tensor(actual.toDouble()), c10::scalar_to_tensor(expected.toDouble()));
    if (actual.isTuple())
      return AddAll(actual.toTupleRef().elements().asArrayRef(), expected.toTupleRef().elements().asArrayRef());
    if (actual.isList()) return AddAll(actual.toListRef(), expected.toListRef());
    if (!actual.isGenericDict()) return Expect(actual == expected);
    const auto entries = [](const c10::IValue& dict) {
      Stack flat;
      for (const auto& entry : dict.toGenericDict()) flat.insert(flat.end(), {entry.key(), entry.value()});
      return flat;
    };
    AddAll(entries(actual), entries(expected));
  }

  void AddTensor(const at::Tensor& actual, const at::Tensor& expected) {
    if (!actual.defined() || !expected.defined()) return Expect(actual.defined() == expected.defined());
    if (actual.sizes() != expected.sizes() || actual.scalar_type() != expected.scalar_type()) return Expect(false);
    const at::Tensor a = AsDense(actual), e = AsDense(expected);
    if (!a.is_floating_point() && !a.is_complex()) return Expect(a.equal(e));
    const auto numbers = [](const at::Tensor& tensor) {
      const at::Tensor real = tensor.is_complex() ? at::view_as_real(tensor.resolve_conj()) : tensor.resolve_neg();
      return real.to(real.element_size() > 4 ? at::kDouble : at::kFloat).contiguous();
    };
    const at::Tensor ours = numbers(a), theirs = numbers(e);
    if (ours.scalar_type() == at::kFloat)
      return AddNumbers(ours.data_ptr<float>(), theirs.data_ptr<float>(), ours.numel());
    AddNumbers(ours.data_ptr<double>(), theirs.data_ptr<double>(), ours.numel());
  }

  template <typename Number>
  void AddNumbers(const Number* actual, const Number* expected, int64_t count) {
    double worst = 0, largest = 1e-300, squared_error = 0, squared_size = 0;
    for (int64_t i = 0; i < count; ++i) {
      const double a = actual[i], e = expected[i];
      if (!std::isfinite(a) || !std::isfinite(e)) {
        Expect(a == e || (std::isnan(a) && std::isnan(e)));
        continue;
      }
      worst = std::max(worst, std::abs(a - e));
      largest = std::max(largest, std::abs(e));
      squared_error += (a - e) * (a - e);
      squared_size += e * e;
    }
    difference_.max_abs = std::max(difference_.max_abs, worst);
    difference_.max_scaled = std::max(difference_.max_scaled, worst / largest);
    squared_error_ += squared_error;
    squared_size_ += squared_size;
  }

  Difference difference_;
  double squared_error_ = 0, squared_size_ = 0;
};

}  // namespace

Difference Compare(const c10::IValue& actual, const c10::IValue& expected) { return Comparison().Of(actual, expected); }

}  // namespace torchrun
