#include "lowering/model/reach.h"

#include <torch/csrc/jit/api/function_impl.h>

#include <set>

#include "base/text.h"

namespace torchrun {
namespace {

c10::Symbol DeclaredOperators() { return c10::Symbol::attr("torchrun_operators"); }

class Reach {
 public:
  void AddValue(const c10::IValue& value) {
    value.visit([&](const c10::IValue& part) {
      if (!part.isTensor() || !part.toTensor().defined()) return false;
      const at::Tensor& tensor = part.toTensor();
      if (tensor.is_quantized()) names_.insert("aten::quantize_per_tensor");
      if (tensor.is_nested()) names_.insert("aten::_nested_tensor_from_tensor_list");
      if (tensor.layout() != at::kStrided) names_.insert(tensor.is_mkldnn() ? "aten::to_mkldnn" : "aten::to_sparse");
      return false;
    });
  }

  void AddGraph(const GraphPtr& graph) {
    ForEachNode(graph->block(), [&](Node* node) {
      const std::string kind = node->kind().toQualString();
      if (!StartsWith(kind, "prim::") && !StartsWith(kind, "torchrun::")) names_.insert(kind);
      if (node->hasAttribute(c10::attr::Subgraph)) AddGraph(node->g(c10::attr::Subgraph));
      if (node->hasAttribute(DeclaredOperators()))
        names_.insert(node->ss(DeclaredOperators()).begin(), node->ss(DeclaredOperators()).end());
      if (node->kind() == c10::prim::Constant) AddValue(torch::jit::toIValue(node->output()).value_or(c10::IValue()));
    });
  }

  std::vector<std::string> Sorted() const { return {names_.begin(), names_.end()}; }

 private:
  std::set<std::string> names_;
};

}  // namespace

std::vector<std::string> OperatorsOf(const torch::jit::Module& module) {
  Reach reach;
  reach.AddValue(module._ivalue());
  // Beside every module's methods, these are free functions, those of classes, and those that run while it loads.
  for (torch::jit::Function* function : module._ivalue()->compilation_unit()->get_functions()) {
    if (function->isGraphFunction()) reach.AddGraph(torch::jit::toGraphFunction(*function).graph());
  }
  return reach.Sorted();
}

std::vector<std::string> OperatorsOf(const GraphPtr& graph) {
  Reach reach;
  reach.AddGraph(graph);
  return reach.Sorted();
}

std::vector<std::string> OperatorsDeclaredBy(const Node* node) { return node->ss(DeclaredOperators()); }

void DeclareOperators(Node* node, std::vector<std::string> names) { node->ss_(DeclaredOperators(), std::move(names)); }

}  // namespace torchrun
