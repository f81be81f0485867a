#include "lowering/model/exported/contract.h"

#include <cmath>

#include "lowering/model/convert.h"

namespace torchrun::exported {
namespace {

std::string Described(const c10::IValue& value) { return DescribeArguments({value})[0]; }

bool IsSame(const c10::IValue& given, const c10::IValue& constant) {
  if (given.isDouble() && constant.isDouble() && std::isnan(constant.toDouble())) return std::isnan(given.toDouble());
  return given.tagKind() == constant.tagKind() && given == constant;
}

void AddInputs(const Tree& tree, const SizedInput& place, std::vector<SizedInput>& inputs) {
  if (tree.kind == Tree::kLeaf) inputs.push_back(place);
  for (size_t i = 0; i < tree.children.size(); ++i) {
    const bool is_text = tree.kind == Tree::kDict && tree.keys[i].kind == Argument::kString;
    SizedInput child = place;
    child.path.push_back(is_text                    ? tree.keys[i].text
                         : tree.kind == Tree::kDict ? std::to_string(tree.keys[i].integer)
                                                    : std::to_string(i));
    child.label += is_text ? "['" + child.path.back() + "']" : "[" + child.path.back() + "]";
    AddInputs(tree.children[i], child, inputs);
  }
}

std::vector<SizedInput> InputsOf(const Signature& signature, const std::vector<Leaf>& leaves) {
  std::vector<SizedInput> inputs;
  for (size_t i = 0; i < signature.names.size(); ++i)
    AddInputs(signature.arguments.children[i], {signature.names[i], {signature.names[i]}}, inputs);
  for (size_t i = 0; i < leaves.size(); ++i) {
    inputs[i].name = leaves[i].name;
    inputs[i].sizes = leaves[i].sizes;
    inputs[i].is_tensor = leaves[i].dtype.has_value();
  }
  return inputs;
}

}  // namespace

c10::TypePtr Leaf::Type() const {
  if (constant) return constant->type();
  return dtype ? c10::TypePtr(c10::TensorType::get()) : c10::TypePtr(c10::IntType::get());
}

c10::IValue KeyOf(const Argument& key) { return key.kind == Argument::kString ? c10::IValue(key.text) : key.integer; }

Contract::Contract(Signature signature, std::vector<Leaf> leaves, const std::map<std::string, Range>& ranges,
                   const std::vector<std::string>& guards)
    : signature_(std::move(signature)),
      leaves_(std::move(leaves)),
      ranges_(ranges),
      guards_(guards),
      conditions_(InputsOf(signature_, leaves_), ranges, guards) {}

Json Contract::TermsForPlan() const {
  const Json own = ToJson();
  Json terms = {{"arguments", signature_.names.size()},
                {"leaves", Json::array()},
                {"ranges", own["ranges"]},
                {"guards", guards_}};
  for (const SizedInput& input : InputsOf(signature_, leaves_)) {
    const size_t number = terms["leaves"].size();
    const auto argument = std::find(signature_.names.begin(), signature_.names.end(), input.path[0]);
    Json leaf = {{"argument", argument - signature_.names.begin()},
                 {"path", input.path},
                 {"label", input.label},
                 {"name", input.name},
                 {"sizes", own["leaves"][number]["sizes"]}};
    if (leaves_[number].dtype) leaf["type"] = NameOf(*leaves_[number].dtype);
    terms["leaves"].push_back(std::move(leaf));
  }
  return terms;
}

void Contract::Check(at::ArrayRef<c10::IValue> arguments) const {
  TORCH_CHECK(arguments.size() == signature_.arguments.children.size(), "the arguments are garbled");
  std::vector<double> numbers;
  numbers.reserve(8 * leaves_.size());
  size_t leaf = 0;
  for (size_t i = 0; i < arguments.size(); ++i)
    CheckLeaves(signature_.arguments.children[i], arguments[i], leaf, numbers);
  conditions_.Check(numbers);
}

void Contract::CheckLeaves(const Tree& tree, const c10::IValue& value, size_t& leaf,
                           std::vector<double>& numbers) const {
  const size_t count = tree.children.size();
  if (tree.kind == Tree::kDict) {
    const auto has = [&](const Argument& key) { return value.toGenericDict().contains(KeyOf(key)); };
    if (!value.isGenericDict() || value.toGenericDict().size() != count ||
        !std::all_of(tree.keys.begin(), tree.keys.end(), has)) {
      Stack keys;
      for (const Argument& key : tree.keys) keys.push_back(KeyOf(key));
      RefuseArgument("An argument", Described(value), "a dict of " + Join(DescribeArguments(keys), ", "));
    }
    for (size_t i = 0; i < count; ++i)
      CheckLeaves(tree.children[i], value.toGenericDict().at(KeyOf(tree.keys[i])), leaf, numbers);
    return;
  }
  if (tree.kind != Tree::kLeaf) {
    const auto items = value.isTuple()  ? value.toTupleRef().elements().asArrayRef()
                       : value.isList() ? value.toListRef()
                                        : at::ArrayRef<c10::IValue>();
    if (items.size() != count || !(value.isTuple() || value.isList()))
      RefuseArgument("An argument", Described(value), Format("%zu items", count));
    for (size_t i = 0; i < count; ++i) CheckLeaves(tree.children[i], items[i], leaf, numbers);
    return;
  }
  const Leaf& wanted = leaves_[leaf];
  const std::string& path = conditions_.LabelOf(leaf++);
  if (wanted.constant) {
    if (!IsSame(value, *wanted.constant)) RefuseArgument(path, Described(value), Described(*wanted.constant));
  } else if (!wanted.dtype) {
    if (!value.isInt()) RefuseArgument(path, Described(value), "an integer");
    numbers.push_back(value.toInt());
  } else {
    if (!value.isTensor() || value.toTensor().scalar_type() != wanted.dtype ||
        value.toTensor().sizes().size() != wanted.sizes.size())
      RefuseArgument(path, Described(value),
                     NameOf(*wanted.dtype) + Format(" with %zu dimensions", wanted.sizes.size()));
    const at::Tensor& tensor = value.toTensor();
    if (tensor.layout() != at::kStrided) RefuseArgument(path, "sparse", "a dense tensor");
    numbers.insert(numbers.end(), tensor.sizes().begin(), tensor.sizes().end());
    numbers.insert(numbers.end(), tensor.strides().begin(), tensor.strides().end());
    numbers.push_back(tensor.storage_offset());
  }
}

}  // namespace torchrun::exported
