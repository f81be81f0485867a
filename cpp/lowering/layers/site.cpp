#include "lowering/layers/site.h"

#include <torch/csrc/jit/runtime/custom_operator.h>

#include "base/text.h"
#include "lowering/census.h"
#include "lowering/layers/tensors.h"
#include "lowering/model/convert.h"

namespace torchrun {

Node* Site::InsertBefore(Node* next, at::ArrayRef<Value*> inputs) const {
  // The site comes as an address among the inputs, since the interpreter makes one operation for all nodes of a kind.
  static const torch::jit::RegisterOperators registered(
      {torch::jit::Operator("torchrun::layer(...) -> ...", torch::jit::Operation([](Stack& stack) {
                              const int64_t count = torch::jit::pop(stack).toInt() - 1;
                              reinterpret_cast<const Site*>(torch::jit::pop(stack).toInt())->Run(stack, count);
                            }),
                            c10::AliasAnalysisKind::PURE_FUNCTION)});
  torch::jit::Graph& graph = *next->owningGraph();
  const torch::jit::WithInsertPoint guard(next);
  Node* node = graph.create(c10::Symbol::fromQualString("torchrun::layer"), /*num_outputs=*/0);
  for (Value* input : inputs) node->addInput(input ? input : graph.insertConstant({}));
  node->addInput(graph.insertConstant(reinterpret_cast<int64_t>(this)));
  for (const Value* output : next->outputs()) node->addOutput()->setType(c10::unshapedType(output->type()));
  return graph.insertNode(node)->copyMetadata(next);
}

bool Site::TryLayer(Stack& stack, size_t count) const {
  Call call(torch::jit::last(stack, count));
  Census* census = Census::Current();
  kernels::Split split;
  if (census) call.context.split = &split;
  if (!layer_(call)) return false;
  if (census && call.operation && census->counted.insert(this).second)
    census->layers.push_back({name_, call.operation, call.kernel, call.outputs[0].sizes().vec(), split});
  torch::jit::drop(stack, count);
  for (at::Tensor& output : call.outputs) stack.emplace_back(std::move(output));
  return true;
}

void Site::Run(Stack& stack, size_t count) const {
  if (TryLayer(stack, count)) return;
  if (!original_) {
    const at::Tensor* input = UsualFloats(torch::jit::last(stack, count)[0]);
    if (input && !input->isfinite().all().item<bool>())
      throw std::runtime_error("the layer " + name_ + " gets a NaN or an infinity from this input");
    throw std::runtime_error("the layer " + name_ + " does not take (" +
                             Join(DescribeArguments(torch::jit::last(stack, count).vec()), ", ") + ")");
  }
  std::call_once(compiled_, [&] { original_code_.emplace(original_, name_); });
  torch::jit::InterpreterState(*original_code_).run(stack);
}

}  // namespace torchrun
