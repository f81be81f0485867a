#include "lowering/model/method.h"

#include <torch/csrc/jit/api/function_impl.h>

#include "base/text.h"
#include "lowering/model/adapt.h"
#include "lowering/model/aliases.h"
#include "lowering/model/given.h"
#include "lowering/model/model.h"

namespace torchrun {
namespace {

std::optional<int64_t> FindVocabulary(const GraphPtr& graph, const Aliases& aliases, const Value* argument,
                                      const torch::jit::Module& module) {
  std::optional<int64_t> rows;
  for (const Node* lookup : NodesOf(graph, {"aten::embedding", "aten::embedding_bag"})) {
    const auto table = AttributeOrConstant(lookup->input(0), module);
    if (aliases.MayBe(lookup->input(1), argument) && table && table->isTensor() && table->toTensor().dim() > 0)
      rows = std::min(table->toTensor().size(0), rows.value_or(INT64_MAX));
  }
  return rows;
}

}  // namespace

Method::Method(const Model& model, const Loaded& loaded, torch::jit::Function& function, State& state)
    : model_(model), module_(loaded.module), function_(&function) {
  if (const auto found = loaded.examples.find(name()); found != loaded.examples.end()) example_ = found->second;
  const GraphPtr inlined = Inlined();
  const Aliases aliases(inlined);
  state.AddWritesOf(inlined, aliases, module_);
  const bool accumulates_gradients = !NodesOf(inlined, {"aten::backward"}).empty();
  if (IsMachineCode(module_) || accumulates_gradients) state.AddUnknownWrites();
  differentiates_ = accumulates_gradients || !NodesOf(inlined, {"aten::grad"}).empty();
  marks_its_inputs_ = !NodesOf(inlined, {"aten::requires_grad_"}).empty();
  writes_state_ = aliases.writes_state() || IsMachineCode(module_) || accumulates_gradients;
  returns_state_ = aliases.returns_state() || IsMachineCode(module_);
  for (const Value* argument : inlined->inputs().slice(1)) {
    may_change_.push_back(aliases.MayChange(argument) || IsMachineCode(module_) || differentiates_);
    vocabularies_.push_back(FindVocabulary(inlined, aliases, argument, module_));
  }
}

GraphPtr Method::Inlined() const {
  const GraphPtr graph = torch::jit::toGraphFunction(*function_).graph()->copy();
  InlineForEvaluation(graph, module_);
  return graph;
}

bool Method::leaves_traces() const {
  if (IsMachineCode(module_)) return module_.attr(kMachineCodeMark).toBool();
  return writes_state_ && !model_.state().CanBeCopied();
}

void Method::TakeAnyLayout() {
  const GraphPtr graph = Inlined();
  LetViewsTakeAnyLayout(graph);
  own_function_ = std::make_shared<torch::jit::GraphFunction>(function_->qualname(), graph, nullptr);
  own_function_->setSchema(schema());
  function_ = own_function_.get();
}

c10::IValue Method::Call(const Stack& arguments) const {
  if (!differentiates_) return (*function_)(StackFor(arguments));
  const c10::AutoGradMode as_in_python(true);
  return MapTensors((*function_)(StackFor(arguments)), [](const at::Tensor& tensor) { return tensor.detach(); });
}

std::string Method::Signature() const {
  std::vector<std::string> arguments;
  for (size_t i = 1; i < schema().arguments().size(); ++i) {
    const c10::Argument& argument = schema().arguments()[i];
    arguments.push_back(argument.name() + ": " + argument.type()->annotation_str() +
                        (argument.default_value() ? " = " + DescribeArguments({*argument.default_value()})[0] : ""));
  }
  return name() + "(" + Join(arguments, ", ") + ")";
}

MethodSignature Method::Describe() const {
  MethodSignature signature = SignatureOf(schema());
  signature.name = name();
  signature.text = Signature();
  signature.example_has_values = example_ && example_->has_values;
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    signature.parameters[i].vocabulary = vocabularies_[i];
    if (example_ && i < example_->arguments.size()) signature.parameters[i].example = Outlined(example_->arguments[i]);
  }
  return signature;
}

Stack Method::ArgumentsOf(const GivenArguments& given) const {
  std::vector<std::optional<c10::IValue>> arguments(given.size());
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i]) arguments[i] = ValueOf(*given[i], given[i]->is_example ? example_->arguments[i] : c10::IValue());
  }
  return WithDefaults(std::move(arguments), schema());
}

Stack Method::WithCopies(Stack arguments) const {
  // A method that differentiates and marks nothing expects its caller to have.
  const auto copy = [&](const at::Tensor& tensor) {
    at::Tensor own = tensor.clone();
    return differentiates_ && !marks_its_inputs_ && own.is_floating_point() ? own.requires_grad_() : own;
  };
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (MayChangeArgument(i)) arguments[i] = MapTensors(arguments[i], copy);
  }
  return arguments;
}

Stack Method::StackFor(const Stack& arguments) const {
  Stack stack;
  stack.reserve(arguments.size() + 8);
  stack.emplace_back(module_._ivalue());
  stack.insert(stack.end(), arguments.begin(), arguments.end());
  return stack;
}

}  // namespace torchrun
