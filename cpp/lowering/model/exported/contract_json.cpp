// A contract as text, which a module that is saved as TorchScript carries in its code.
#include <torch/csrc/jit/serialization/pickle.h>

#include "lowering/model/exported/contract.h"

namespace torchrun::exported {
namespace {

Json NumberOrNull(const std::optional<int64_t>& number) { return number ? Json(*number) : Json(); }
std::optional<int64_t> NumberIn(const Json& given) {
  return given.is_null() ? std::nullopt : std::optional(given.get<int64_t>());
}

Json TreeAsJson(const Tree& tree) {
  Json spelled = {{"kind", tree.kind}, {"children", Json::array()}, {"keys", Json::array()}};
  for (const Tree& child : tree.children) spelled["children"].push_back(TreeAsJson(child));
  for (const Argument& key : tree.keys)
    spelled["keys"].push_back(key.kind == Argument::kString ? Json(key.text) : Json(key.integer));
  return spelled;
}

Tree TreeFromJson(const Json& given, int depth = 0) {
  Tree tree{static_cast<Tree::Kind>(given.at("kind").get<unsigned>() % (Tree::kDict + 1))};
  TORCH_CHECK(depth <= kMostDepth + 1, "the arguments are nested too deeply");
  for (const Json& child : given.at("children")) tree.children.push_back(TreeFromJson(child, depth + 1));
  for (const Json& key : given.at("keys"))
    tree.keys.push_back(key.is_string() ? Argument{Argument::kString, key} : Argument{Argument::kInt, "", key});
  TORCH_CHECK(tree.kind == Tree::kDict ? tree.keys.size() == tree.children.size()
                                       : tree.kind != Tree::kLeaf || tree.children.empty(),
              "the arguments are garbled");
  return tree;
}

Json LeafAsJson(const Leaf& leaf) {
  Json spelled = {{"name", leaf.name}, {"sizes", Json::array()}};
  if (leaf.dtype) spelled["dtype"] = *leaf.dtype;
  if (leaf.constant) spelled["pickle"] = torch::jit::pickle(*leaf.constant);
  for (const Size& size : leaf.sizes)
    spelled["sizes"].push_back(Json::array({size.expression, NumberOrNull(size.value)}));
  return spelled;
}

Leaf LeafFromJson(const Json& given) {
  Leaf leaf{std::nullopt, {}, std::nullopt, given.at("name")};
  if (given.contains("dtype")) leaf.dtype = given["dtype"].get<at::ScalarType>();
  if (given.contains("pickle")) {
    const auto bytes = given["pickle"].get<std::vector<char>>();
    leaf.constant = torch::jit::unpickle(bytes.data(), bytes.size());
  }
  for (const Json& size : given.at("sizes")) leaf.sizes.push_back({size.at(0), NumberIn(size.at(1))});
  TORCH_CHECK(leaf.dtype || leaf.sizes.size() == !leaf.constant, "the arguments are garbled");
  return leaf;
}

}  // namespace

Json Contract::ToJson() const {
  Json spelled = {{"format", 1},
                  {"names", signature_.names},
                  {"arguments", TreeAsJson(signature_.arguments)},
                  {"leaves", Json::array()},
                  {"ranges", Json::array()},
                  {"guards", guards_}};
  for (const Leaf& leaf : leaves_) spelled["leaves"].push_back(LeafAsJson(leaf));
  for (const auto& [symbol, range] : ranges_)
    spelled["ranges"].push_back(Json::array({symbol, NumberOrNull(range.least), NumberOrNull(range.most)}));
  return spelled;
}

std::shared_ptr<const Contract> Contract::FromJson(const Json& given) {
  TORCH_CHECK(given.at("format") == 1, "a newer torchpkg saved this model");
  Signature signature{given.at("names"), TreeFromJson(given.at("arguments")), {}};
  std::vector<Leaf> leaves;
  for (const Json& leaf : given.at("leaves")) leaves.push_back(LeafFromJson(leaf));
  TORCH_CHECK(
      signature.names.size() == signature.arguments.children.size() && leaves.size() == signature.arguments.Leaves(),
      "the arguments are garbled");
  std::map<std::string, Range> ranges;
  for (const Json& range : given.at("ranges")) ranges[range.at(0)] = {NumberIn(range.at(1)), NumberIn(range.at(2))};
  return std::make_shared<Contract>(std::move(signature), std::move(leaves), ranges, given.at("guards"));
}

}  // namespace torchrun::exported
