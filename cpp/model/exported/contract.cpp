#include "model/exported/contract.h"

#include <cmath>
#include <set>

#include "model/convert.h"

namespace torchrun::exported {
namespace {

// Export assumes that a size which varies is at least 2, and PyTorch lets smaller ones through.
constexpr int64_t kAssumedLeast = 2;
constexpr double kLargestFactor = 1e15;

[[noreturn]] void Refuse(const std::string& what, const std::string& given, const std::string& wanted) {
  throw std::runtime_error(what + " is " + given + ", and the model was exported for " + wanted + ".");
}

std::string Described(const c10::IValue& value) { return DescribeArguments({value})[0]; }
std::string Whole(double number) { return Format("%.0f", number); }

bool IsSame(const c10::IValue& given, const c10::IValue& constant) {
  if (given.isDouble() && constant.isDouble() && std::isnan(constant.toDouble())) return std::isnan(given.toDouble());
  return given.tagKind() == constant.tagKind() && given == constant;
}

}  // namespace

c10::TypePtr Leaf::Type() const {
  if (constant) return constant->type();
  return dtype ? c10::TypePtr(c10::TensorType::get()) : c10::TypePtr(c10::IntType::get());
}

c10::IValue KeyOf(const Argument& key) { return key.kind == Argument::kString ? c10::IValue(key.text) : key.integer; }

Contract::Contract(Signature signature, std::vector<Leaf> leaves, const std::map<std::string, Range>& ranges,
                   const std::vector<std::string>& guards)
    : signature_(std::move(signature)), leaves_(std::move(leaves)) {
  for (size_t i = 0; i < signature_.names.size(); ++i) Name(signature_.arguments.children[i], signature_.names[i]);
  for (size_t leaf = 0; leaf < leaves_.size(); ++leaf) {
    const std::string& path = paths_[leaf];
    const size_t bracket = std::min(path.find('['), path.size());
    for (size_t axis = 0; axis < leaves_[leaf].sizes.size(); ++axis) {
      const std::string size = leaves_[leaf].dtype ? Format(".size()[%zu]", axis) : "";
      // A strict export names the flat arguments.
      extents_in_guards_["L['" + path.substr(0, bracket) + "']" + path.substr(bracket) + size] = extents_.size();
      extents_in_guards_[Format("L['flat_args'][%zu]", leaf) + size] = extents_.size();
      const std::string name = path + (leaves_[leaf].dtype ? Format(".shape[%zu]", axis) : "");
      extents_.push_back(ExtentOf(leaves_[leaf].sizes[axis], name, ranges));
    }
  }
  for (const std::string& guard : guards) AddGuard(guard);
}

void Contract::Name(const Tree& tree, const std::string& path) {
  if (tree.kind == Tree::kLeaf) paths_.push_back(path);
  for (size_t i = 0; i < tree.children.size(); ++i) {
    const Argument key =
        tree.kind == Tree::kDict ? tree.keys[i] : Argument{Argument::kInt, "", static_cast<int64_t>(i)};
    Name(tree.children[i],
         path + "[" + (key.kind == Argument::kString ? "'" + key.text + "'" : std::to_string(key.integer)) + "]");
  }
}

Contract::Extent Contract::ExtentOf(const Size& size, const std::string& name,
                                    const std::map<std::string, Range>& ranges) {
  Extent extent{name};
  if (size.expression.empty()) return {name, size.value};
  std::set<size_t> used;
  extent.formula = Formula::Parse(size.expression, [&](const std::string& symbol) {
    const size_t index = std::find(symbols_.begin(), symbols_.end(), symbol) - symbols_.begin();
    if (index == symbols_.size()) symbols_.push_back(symbol);
    return *used.insert(index).first;
  });
  if (!extent.formula) unchecked_.push_back(name + " == " + size.expression);
  if (!extent.formula || used.size() != 1) return extent;
  const auto at = [&](double value) { return extent.formula->Evaluate(std::vector<double>(symbols_.size(), value)); };
  const double offset = at(0), factor = at(1) - offset;
  if (!(factor >= 1 && factor < kLargestFactor && std::abs(offset) < kLargestFactor) ||
      at(1009) != 1009 * factor + offset)
    return extent;
  extent = {name, {}, *used.begin(), static_cast<int64_t>(factor), static_cast<int64_t>(offset)};
  if (const auto range = ranges.find(symbols_[*extent.symbol]); range != ranges.end()) extent.range = range->second;
  return extent;
}

void Contract::AddGuard(const std::string& text) {
  std::string readable = text;
  auto formula = Formula::Parse(text, [&](const std::string& variable) -> std::optional<size_t> {
    const auto found = extents_in_guards_.find(variable);
    if (found == extents_in_guards_.end()) return std::nullopt;
    if (const size_t at = readable.find(variable); at != readable.npos)
      readable.replace(at, variable.size(), extents_[found->second].name);
    return found->second;
  });
  formula ? void(guards_.emplace_back(std::move(*formula), readable)) : unchecked_.push_back(text);
}

void Contract::Check(at::ArrayRef<c10::IValue> arguments) const {
  std::vector<double> sizes;
  sizes.reserve(extents_.size());
  size_t leaf = 0;
  for (size_t i = 0; i < arguments.size(); ++i)
    CheckLeaves(signature_.arguments.children[i], arguments[i], leaf, sizes);
  CheckSizes(sizes);
  for (const auto& [guard, text] : guards_) {
    if (guard.Evaluate(sizes) == 0) throw std::runtime_error("The model was exported only for " + text + ".");
  }
}

void Contract::CheckLeaves(const Tree& tree, const c10::IValue& value, size_t& leaf, std::vector<double>& sizes) const {
  const size_t count = tree.children.size();
  if (tree.kind == Tree::kDict) {
    const auto has = [&](const Argument& key) { return value.toGenericDict().contains(KeyOf(key)); };
    if (!value.isGenericDict() || value.toGenericDict().size() != count ||
        !std::all_of(tree.keys.begin(), tree.keys.end(), has)) {
      Stack keys;
      for (const Argument& key : tree.keys) keys.push_back(KeyOf(key));
      Refuse("An argument", Described(value), "a dict of " + Join(DescribeArguments(keys), ", "));
    }
    for (size_t i = 0; i < count; ++i)
      CheckLeaves(tree.children[i], value.toGenericDict().at(KeyOf(tree.keys[i])), leaf, sizes);
    return;
  }
  if (tree.kind != Tree::kLeaf) {
    const auto items = value.isTuple()  ? value.toTupleRef().elements().asArrayRef()
                       : value.isList() ? value.toListRef()
                                        : at::ArrayRef<c10::IValue>();
    if (items.size() != count || !(value.isTuple() || value.isList()))
      Refuse("An argument", Described(value), Format("%zu items", count));
    for (size_t i = 0; i < count; ++i) CheckLeaves(tree.children[i], items[i], leaf, sizes);
    return;
  }
  const Leaf& wanted = leaves_[leaf];
  const std::string& path = paths_[leaf++];
  if (wanted.constant) {
    if (!IsSame(value, *wanted.constant)) Refuse(path, Described(value), Described(*wanted.constant));
  } else if (!wanted.dtype) {
    if (!value.isInt()) Refuse(path, Described(value), "an integer");
    sizes.push_back(value.toInt());
  } else {
    if (!value.isTensor() || value.toTensor().scalar_type() != wanted.dtype ||
        value.toTensor().sizes().size() != wanted.sizes.size())
      Refuse(path, Described(value), NameOf(*wanted.dtype) + Format(" with %zu dimensions", wanted.sizes.size()));
    sizes.insert(sizes.end(), value.toTensor().sizes().begin(), value.toTensor().sizes().end());
  }
}

void Contract::CheckSizes(const std::vector<double>& sizes) const {
  std::vector<double> symbols(symbols_.size(), NAN);
  for (size_t i = 0; i < extents_.size(); ++i) {
    const Extent& extent = extents_[i];
    const auto refuse = [&](const std::string& wanted) { Refuse(extent.name, Whole(sizes[i]), wanted); };
    if (extent.fixed && sizes[i] != *extent.fixed)
      refuse(Whole(*extent.fixed) + ". Export it with dynamic_shapes to let that vary");
    if (!extent.symbol) continue;
    const auto size_for = [&](double symbol) { return Whole(extent.factor * symbol + extent.offset); };
    const double symbol = (sizes[i] - extent.offset) / extent.factor;
    double& known = symbols[*extent.symbol];
    if (!std::isnan(known) && known != symbol) refuse(size_for(known) + ", given the sizes before it");
    if (symbol != std::floor(symbol))
      refuse("sizes such as " + size_for(std::floor(symbol)) + " and " + size_for(std::ceil(symbol)));
    const auto& [least, most] = extent.range;
    if (least > kAssumedLeast && symbol < *least) refuse("at least " + size_for(*least));
    if (most && symbol > *most) refuse("at most " + size_for(*most));
    known = symbol;
  }
  for (size_t i = 0; i < extents_.size(); ++i) {
    const double wanted = extents_[i].formula ? extents_[i].formula->Evaluate(symbols) : NAN;
    if (!std::isnan(wanted) && wanted != sizes[i])
      Refuse(extents_[i].name, Whole(sizes[i]), Whole(wanted) + ", given the other sizes");
  }
}

}  // namespace torchrun::exported
