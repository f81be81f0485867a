#include "lowering/saving/libtorch_operator.h"

#include <c10/core/InferenceMode.h>
#include <torch/csrc/jit/runtime/operator.h>

#include "base/json.h"
#include "lowering/model/newer_operators.h"
#include "lowering/passes/analysis.h"
#include "lowering/saving/portable_values.h"

namespace torchrun {
namespace {

std::shared_ptr<torch::jit::Operator> OperatorCalled(const std::string& name) {
  const size_t dot = name.find('.');
  const auto found = torch::jit::findOperatorFor({name.substr(0, dot), dot == name.npos ? "" : name.substr(dot + 1)});
  return found && found->hasOperation() ? found : nullptr;
}

bool IsWritten(const c10::Argument& argument) { return argument.alias_info() && argument.alias_info()->isWrite(); }

class LibtorchOperator final : public plan::Kind {
 public:
  explicit LibtorchOperator(std::string name) : name_(std::move(name)) {}

  const char* name() const override { return kLibtorchOperator; }
  const char* libtorch_operator() const override { return without_overload_.c_str(); }

  void Spell(plan::Fields& fields) override {
    Json name = name_;
    fields.Document("operator", name);
    name_ = name;
    operator_ = OperatorCalled(name_);
    if (!operator_) throw UnknownOperator("The plan", name_.substr(0, 200), "");
    without_overload_ = operator_->schema().name();
  }

  bool Apply(plan::Call& call) const override {
    call.Begin(without_overload_.c_str(), kLibtorchOperator, {});
    const c10::InferenceMode without_gradients;
    const c10::FunctionSchema& schema = operator_->schema();
    const auto& parameters = schema.arguments();
    TORCH_CHECK(schema.is_vararg() ? call.inputs.size() >= parameters.size() : call.inputs.size() == parameters.size(),
                name_, " takes other arguments");
    Stack stack;
    for (size_t i = 0; i < call.inputs.size(); ++i) {
      const bool is_named = i < parameters.size();
      const std::optional<plan::Tensor> tensor = call.inputs[i].AsTensor();
      TORCH_CHECK(!is_named || !IsWritten(parameters[i]) || !tensor || tensor->is_writable, name_,
                  " would write to a constant");
      stack.push_back(ForLibtorch(call.inputs[i], is_named ? parameters[i].type() : c10::AnyType::get()));
    }
    if (schema.is_vararg()) stack.emplace_back(static_cast<int64_t>(stack.size()));
    operator_->getOperation()(stack);
    for (size_t i = 0; i < call.outputs.size(); ++i) call.outputs[i] = Portable(stack.at(i));
    return true;
  }

 private:
  std::string name_, without_overload_;
  std::shared_ptr<torch::jit::Operator> operator_;
};

}  // namespace

plan::KindPtr LibtorchOperatorOf(const Node* node) {
  const c10::FunctionSchema* const schema = node->maybeSchema();
  if (!schema || schema->is_varret() || !node->blocks().empty() || Is(node, {"torchrun::check"})) return nullptr;
  if (ReadsLayout(node) && !Is(node, {"aten::view", "aten::view_as_complex", "aten::native_group_norm"}))
    return nullptr;
  // Stand-ins are registered only when a model's file needs them.
  if (StartsWith(schema->name(), "torchrun::newer_") || StartsWith(schema->name(), "torchrun::doubtful_"))
    return nullptr;
  const std::string name = c10::toString(schema->operator_name());
  const auto found = OperatorCalled(name);
  if (!found || found->schema() != *schema) return nullptr;
  const auto tags = found->isC10Op() ? found->getTags() : at::ArrayRef<at::Tag>();
  if (std::count(tags.begin(), tags.end(), at::Tag::inplace_view)) return nullptr;
  for (const c10::Argument& argument : schema->arguments()) {
    if (IsWritten(argument) && (argument.is_out() || argument.type()->kind() != c10::TypeKind::TensorType))
      return nullptr;
  }
  return std::make_shared<LibtorchOperator>(name);
}

plan::KindPtr BlankLibtorchOperator() { return std::make_shared<LibtorchOperator>(""); }

}  // namespace torchrun
