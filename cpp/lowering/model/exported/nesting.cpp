#include "lowering/model/exported/nesting.h"

#include <ATen/ops/empty.h>

#include "lowering/model/exported/own_operators.h"

namespace torchrun::exported {
namespace {

using Types = std::vector<c10::TypePtr>;

c10::TypePtr CommonType(const Types& types) {
  const bool are_alike =
      std::all_of(types.begin(), types.end(), [&](const c10::TypePtr& type) { return *type == *types[0]; });
  return types.empty() ? c10::TensorType::get() : are_alike ? types[0] : c10::AnyType::get();
}

c10::TypePtr KeyType(const Tree& dict) {
  return dict.keys.empty() ? c10::StringType::get() : KeyOf(dict.keys[0]).type();
}

// Folds the tree from its leaves up.
template <typename T, typename Join>
T Fold(const Tree& tree, const T*& leaf, const Join& join) {
  if (tree.kind == Tree::kLeaf) return *leaf++;
  std::vector<T> children;
  for (const Tree& child : tree.children) children.push_back(Fold(child, leaf, join));
  return join(tree, children);
}

// Among arguments, a list is a tuple: its length is fixed, and its items may differ in type.
c10::TypePtr ArgumentType(const Tree& tree, const Types& children) {
  if (tree.kind == Tree::kDict) return c10::DictType::create(KeyType(tree), CommonType(children));
  return c10::TupleType::create(children);
}

c10::IValue ArgumentValue(const Tree& tree, const torch::jit::Stack& children) {
  if (tree.kind != Tree::kDict) return c10::ivalue::Tuple::create(children);
  Types types;
  for (const c10::IValue& child : children) types.push_back(c10::unshapedType(child.type()));
  c10::impl::GenericDict dict(KeyType(tree), CommonType(types));
  for (size_t i = 0; i < children.size(); ++i) dict.insert_or_assign(KeyOf(tree.keys[i]), children[i]);
  return dict;
}

void Flatten(torch::jit::Graph& graph, const Tree& tree, Value* value, const c10::TypePtr*& leaf_type, Values& leaves) {
  const c10::TypePtr* ahead = leaf_type;
  const c10::TypePtr type = Fold(tree, ahead, ArgumentType);
  if (*value->type() != *type) value = graph.insertUncheckedCast(value, type);  // the contract has checked
  if (tree.kind == Tree::kLeaf) return ++leaf_type, leaves.push_back(value);
  const Node* unpacked = tree.kind == Tree::kDict ? nullptr : graph.insertNode(graph.createTupleUnpack(value));
  for (size_t i = 0; i < tree.children.size(); ++i) {
    Value* child = unpacked ? const_cast<Value*>(unpacked->output(i))
                            : graph.insert(c10::aten::__getitem__, {value, KeyOf(tree.keys[i])});
    Flatten(graph, tree.children[i], child, leaf_type, leaves);
  }
}

Value* Nest(torch::jit::Graph& graph, const Tree& tree, const Values& children) {
  Types types;
  Values keys;
  for (const Value* child : children) types.push_back(child->type());
  for (const Argument& key : tree.keys) keys.push_back(graph.insertConstant(KeyOf(key)));
  return graph
      .insertNode(tree.kind == Tree::kTuple  ? graph.createTuple(children)
                  : tree.kind == Tree::kList ? graph.createList(CommonType(types), children)
                                             : graph.createDict(KeyType(tree), CommonType(types), keys, children))
      ->output();
}

std::optional<Example> ExampleOf(const Contract& contract) {
  torch::jit::Stack leaves;
  for (const Leaf& leaf : contract.leaves()) {
    std::vector<int64_t> shape;
    for (const Size& size : leaf.sizes) {
      if (!size.value) return std::nullopt;
      shape.push_back(*size.value);
    }
    leaves.push_back(leaf.constant ? *leaf.constant
                     : leaf.dtype  ? c10::IValue(at::empty({}, *leaf.dtype).expand(shape))
                                   : shape[0]);
  }
  const c10::IValue* next = leaves.data();
  return Example{Fold(contract.signature().arguments, next, ArgumentValue).toTupleRef().elements().vec()};
}

}  // namespace

void AddNestedMethod(Loaded& loaded, const std::string& name, std::shared_ptr<const Contract> contract,
                     const std::function<Values(torch::jit::Graph&, const Values&)>& body) {
  const Signature& signature = contract->signature();
  const auto graph = std::make_shared<torch::jit::Graph>();
  graph->addInput("self")->setType(loaded.module.type());
  Types types;
  for (const Leaf& leaf : contract->leaves()) types.push_back(leaf.Type());
  std::vector<c10::Argument> parameters;
  const c10::TypePtr* next = types.data();
  for (const Tree& argument : signature.arguments.children) {
    const auto constant =
        argument.kind == Tree::kLeaf ? contract->leaves()[next - types.data()].constant : std::nullopt;
    const c10::TypePtr type = graph->addInput()->setType(Fold(argument, next, ArgumentType))->type();
    // Only a keyword may follow one that has a default. The interpreter takes it by position all the same.
    const bool is_keyword =
        !parameters.empty() && (parameters.back().default_value() || parameters.back().kwarg_only());
    parameters.emplace_back(signature.names[parameters.size()], type, std::nullopt, constant, is_keyword);
  }

  InsertCheck(*graph, *contract, graph->inputs().slice(1));
  Values leaves;
  next = types.data();
  for (size_t i = 0; i < parameters.size(); ++i)
    Flatten(*graph, signature.arguments.children[i], graph->inputs()[i + 1], next, leaves);

  const Values results = body(*graph, leaves);
  Value* const* result = results.data();
  graph->registerOutput(Fold(signature.result, result,
                             [&](const Tree& tree, const Values& children) { return Nest(*graph, tree, children); }));
  AddMethod(loaded.module, name, graph, std::move(parameters));

  if (auto example = ExampleOf(*contract)) loaded.examples[name] = std::move(*example);
}

}  // namespace torchrun::exported
