#include "plan/operators/table.h"

#include "plan/operators/copying.h"

namespace torchrun::plan::operators {
namespace {

class OperatorKind final : public Kind {
 public:
  OperatorKind(const Operator& which, Writing writing) : operator_(which), writing_(writing) {}

  const char* name() const override { return operator_.name; }
  void Spell(Fields& fields) override { fields.Choice("writes", writing_, {"new", "in_place", "as_first"}); }
  std::string Takes() const override {
    return std::string("other types or arguments: for these, ") + operator_.name +
           " needs libtorch. Run the model's own file, or give `torchpkg optimize` such an input";
  }

  bool Apply(Call& call) const override try {
    if (operator_.computes) call.Begin(operator_.name, "general", {});
    Op op(call, writing_ == Writing::kInPlace);
    operator_.run(op);
    if (writing_ != Writing::kNew) WriteBack(op, call.outputs[0]);
    return true;
  } catch (const Declined&) {
    return false;
  }

 private:
  void WriteBack(Op& op, Value& output) const {
    const Held first = op.TensorAt(0), result = op.TensorOf(output);
    if (writing_ == Writing::kInPlace && result.data == first.data) return;  // it has written there itself
    Only(result.sizes == first.sizes && CategoryOf(result.type) <= CategoryOf(first.type));
    if (writing_ == Writing::kAsFirst) return void(output = ValueOf(Cast(op, result, first.type)));
    Copy(op, op.Target(), result);
    output = op[0];
  }

  const Operator& operator_;
  Writing writing_;
};

}  // namespace

const Operators& All() {
  static const Operators all = [] {
    Operators joined;
    for (const auto family : {Arithmetic, Functions, Views, Making, Joining, Indexing, Reductions, Ordering,
                              Normalising, Resampling, Products, Numbers, Containers, Quantising}) {
      const Operators own = family();
      joined.insert(joined.end(), own.begin(), own.end());
    }
    return joined;
  }();
  return all;
}

const Operator* Named(std::string_view name) {
  for (const Operator& each : All()) {
    if (!name.empty() && name[0] == each.name[0] && name == each.name) return &each;
  }
  return nullptr;
}

KindPtr KindOf(const Operator& which, Writing writing) { return std::make_shared<OperatorKind>(which, writing); }

}  // namespace torchrun::plan::operators
