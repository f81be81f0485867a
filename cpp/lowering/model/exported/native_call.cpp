#include "lowering/model/exported/native_call.h"

#include <torch/csrc/jit/runtime/custom_operator.h>

namespace torchrun {
namespace {

struct HeldFunction : torch::CustomClassHolder {
  explicit HeldFunction(NativeFunction function) : call(std::move(function)) {}
  const NativeFunction call;
};

void RunNativeCall(torch::jit::Stack& stack) {
  const size_t count = torch::jit::pop(stack).toInt();
  const auto inputs = torch::jit::last(stack, count);
  torch::jit::Stack results = static_cast<const HeldFunction&>(*inputs[0].toCapsule()).call(inputs.slice(1));
  torch::jit::drop(stack, count);
  std::move(results.begin(), results.end(), std::back_inserter(stack));
}

}  // namespace

Node* InsertNativeCall(torch::jit::Module& module, torch::jit::Graph& graph, NativeFunction function,
                       at::ArrayRef<Value*> inputs, const std::vector<c10::TypePtr>& results) {
  static const torch::jit::RegisterOperators registered({torch::jit::Operator(
      "torchrun::native(...) -> ...", torch::jit::Operation(RunNativeCall), c10::AliasAnalysisKind::PURE_FUNCTION)});
  const std::string name = Format("native_%zu", module.type()->numAttributes());
  module.register_attribute(name, c10::CapsuleType::get(),
                            c10::IValue::make_capsule(c10::make_intrusive<HeldFunction>(std::move(function))));
  Node* node =
      graph.create(c10::Symbol::fromQualString("torchrun::native"), {graph.insertGetAttr(graph.inputs()[0], name)}, 0);
  for (Value* input : inputs) node->addInput(input);
  for (const c10::TypePtr& type : results) node->addOutput()->setType(type);
  return graph.insertNode(node);
}

}  // namespace torchrun
