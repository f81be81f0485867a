#include "plan/steps/contract.h"

#include <cmath>

#include "plan/objects.h"
#include "reader/conditions.h"

namespace torchrun::plan {
namespace {

std::optional<int64_t> NumberOrNothing(const Json& given) {
  return given.is_null() ? std::nullopt : std::optional(given.get<int64_t>());
}

size_t CountLeaves(const Value& value) {
  const Container* const container = value.AsContainer();
  if (!container) return 1;
  size_t count = 0;
  for (const Value& item : container->items()) count += CountLeaves(item);
  return container->form() == Container::kDict ? count - container->items().size() / 2 : count;
}

const Value* ChildOf(const Value& value, const std::string& key) {
  const Container* const container = value.AsContainer();
  const std::optional<int64_t> number = ParseInteger(key);
  if (!container) return nullptr;
  if (container->Length())
    return number && *number >= 0 && number < container->Length() ? &container->items()[*number] : nullptr;
  const Value* const found = number ? container->Find(Value(*number)) : nullptr;
  return found ? found : container->Find(MakeString(key));
}

bool IsSameConstant(const Value& given, const Value& constant) {
  if (given.AsTensor() || given.content().index() != constant.content().index()) return false;
  return AreEqual(given, constant) || (std::isnan(given.AsNumber().value_or(0)) && std::isnan(*constant.AsNumber()));
}

class ContractKind final : public Kind {
 public:
  explicit ContractKind(const Json& terms) : terms_(terms) {}

  const char* name() const override { return "contract"; }

  void Spell(Fields& fields) override {
    fields.Document("terms", terms_);
    if (!fields.is_reading()) return;
    std::vector<exported::SizedInput> inputs;
    for (const Json& leaf : terms_.at("leaves")) {
      exported::SizedInput& input =
          inputs.emplace_back(exported::SizedInput{leaf.at("label"), leaf.at("path"), leaf.at("name")});
      for (const Json& size : leaf.at("sizes")) input.sizes.push_back({size.at(0), NumberOrNothing(size.at(1))});
      input.is_tensor = leaf.contains("type");
      RequireInFile(!input.path.empty() && (input.is_tensor || input.sizes.size() <= 1), "a contract is garbled");
      leaves_.push_back({leaf.at("argument"), input.path, input.sizes.size(),
                         input.is_tensor ? std::optional(TypeNamed(leaf["type"]).value()) : std::nullopt});
    }
    std::map<std::string, exported::Range> ranges;
    for (const Json& range : terms_.at("ranges"))
      ranges[range.at(0)] = {NumberOrNothing(range.at(1)), NumberOrNothing(range.at(2))};
    conditions_.emplace(std::move(inputs), ranges, terms_.at("guards"));
    argument_count_ = terms_.at("arguments");
  }

  bool Apply(Call& call) const override {
    static thread_local std::vector<double> numbers;
    numbers.clear();
    size_t constant = argument_count_, leaf_count = 0;
    for (size_t index = 0; index < leaves_.size(); ++index) {
      const Leaf& leaf = leaves_[index];
      const std::string& label = conditions_->LabelOf(index);
      const Value* value = &call.inputs[leaf.argument];
      for (size_t depth = 1; value && depth < leaf.path.size(); ++depth) value = ChildOf(*value, leaf.path[depth]);
      if (!value) throw std::runtime_error(label + " is missing, and the model was exported with it.");
      if (leaf.type) {
        AddSizes(*value, leaf, label, numbers);
      } else if (leaf.rank) {
        if (!value->is_integer()) exported::RefuseArgument(label, value->Text(), "an integer");
        numbers.push_back(value->integer());
      } else if (const Value& wanted = call.inputs[constant++]; !IsSameConstant(*value, wanted)) {
        exported::RefuseArgument(label, value->Text(), wanted.Text());
      }
    }
    for (size_t index = 0; index < argument_count_; ++index) leaf_count += CountLeaves(call.inputs[index]);
    if (leaf_count != leaves_.size())
      throw std::runtime_error("The model was exported with fewer items in its arguments.");
    conditions_->Check(numbers);
    call.outputs[0] = Value(true);
    return true;
  }

 private:
  struct Leaf {
    size_t argument;
    exported::KeyPath path;
    size_t rank;  // an integer that may vary has 1, and a constant 0
    std::optional<Type> type;
  };

  static void AddSizes(const Value& value, const Leaf& leaf, const std::string& label, std::vector<double>& numbers) {
    const std::optional<Tensor> tensor = value.AsTensor();
    if (!tensor || tensor->type != leaf.type || static_cast<size_t>(tensor->rank()) != leaf.rank)
      exported::RefuseArgument(label, value.Text(), NameOf(*leaf.type) + Format(" with %zu dimensions", leaf.rank));
    numbers.insert(numbers.end(), tensor->sizes.begin(), tensor->sizes.end());
    numbers.insert(numbers.end(), tensor->strides.begin(), tensor->strides.end());
    numbers.push_back(0);  // its offset
  }

  Json terms_;
  size_t argument_count_ = 0;
  std::vector<Leaf> leaves_;
  std::optional<exported::Conditions> conditions_;
};

}  // namespace

KindPtr Contract(const Json& terms) { return std::make_shared<ContractKind>(terms); }

}  // namespace torchrun::plan
