#include "lowering/model/exported/native_call.h"

#include <torch/csrc/jit/runtime/custom_operator.h>
#include <torch/csrc/jit/runtime/jit_exception.h>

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

Node* InsertCheck(torch::jit::Module& module, torch::jit::Graph& graph,
                  std::function<void(at::ArrayRef<c10::IValue>)> check, at::ArrayRef<Value*> inputs) {
  // An assertion that always holds keeps libtorch from dropping the call as unused.
  const auto passes = [check](at::ArrayRef<c10::IValue> given) {
    try {
      check(given);
    } catch (const std::exception& error) {
      throw torch::jit::JITException(error.what());
    }
    return torch::jit::Stack{true};
  };
  Node* call = InsertNativeCall(module, graph, passes, inputs, {c10::BoolType::get()});
  InsertAssertion(graph, call->output(), "");
  return call;
}

void InsertAssertion(torch::jit::Graph& graph, Value* holds, const std::string& message) {
  Node* branch = graph.insertNode(graph.create(c10::prim::If, {holds}, 0));
  branch->addBlock();
  const torch::jit::WithInsertPoint otherwise(branch->addBlock());
  graph.insert(c10::prim::RaiseException, {message, "builtins.RuntimeError"});
}

}  // namespace torchrun
