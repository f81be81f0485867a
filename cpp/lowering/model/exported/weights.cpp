#include "lowering/model/exported/weights.h"

#include <ATen/ops/empty.h>

#include "lowering/model/aliases.h"
#include "lowering/model/convert.h"
#include "lowering/model/exported/importer.h"

namespace torchrun::exported {
namespace {

std::vector<int64_t> Numbers(const std::vector<Size>& sizes) {
  std::vector<int64_t> numbers;
  for (const Size& size : sizes) numbers.push_back(size.value.value_or(-1));
  return numbers;
}

// A tensor that the code made, and not one of the module's.
bool IsLiteral(const std::string& name) {
  return Contains(name, "lifted_tensor_") || Contains(name, "_tensor_constant");
}

std::string LastPartOf(const std::string& name) { return Split(name, '.').back(); }

std::string CommonOwner(const std::map<std::string, Weight>& weights) {
  std::optional<std::string> common;
  for (const auto& [name, weight] : weights) {
    if (IsLiteral(name)) continue;
    if (!common) common = name;
    common->erase(std::mismatch(common->begin(), common->end(), name.begin(), name.end()).first, common->end());
  }
  return common ? common->substr(0, common->rfind('.') + 1) : "";
}

}  // namespace

at::Tensor ViewOf(const c10::Storage& storage, at::ScalarType dtype, int64_t offset, at::IntArrayRef sizes,
                  at::IntArrayRef strides) {
  if (std::count(sizes.begin(), sizes.end(), 0)) return at::empty(sizes, dtype);
  bool fits = offset >= 0 && sizes.size() == strides.size() && sizes.size() <= kMaxRank;
  double last = offset;  // a double cannot overflow
  for (size_t i = 0; fits && i < sizes.size(); ++i) {
    fits = sizes[i] > 0 && strides[i] >= 0;
    last += (sizes[i] - 1.0) * strides[i];
  }
  if (!fits || (last + 1) * c10::elementSize(dtype) > storage.nbytes()) return {};
  return at::empty({0}, dtype).set_(storage, offset, sizes, strides);
}

ProgramWeights::ProgramWeights(const Archive& archive, const std::string& name, const Program& program,
                               c10::Device device)
    : archive_(archive), name_(name), device_(device) {
  for (const std::string kind : {"weights", "constants"}) {
    const std::string folder = "data/" + kind + "/";
    for (auto& [key, weight] :
         ReadWeights(archive.ReadJson(folder + name + "_" + kind + "_config.json"), archive.path())) {
      weight.member = folder + weight.member;
      weights_[key] = std::move(weight);
    }
  }
  prefix_ = CommonOwner(weights_);
  const auto owner = program.module_classes.find(prefix_.substr(0, prefix_.size() - !prefix_.empty()));
  if (owner != program.module_classes.end()) class_ = owner->second;
}

at::Tensor ProgramWeights::Read(const std::string& name) {
  const std::string& path = archive_.path();
  const Weight& weight = weights_.at(name);
  const TensorType& type = weight.type;
  if (!type.is_dense) throw Unsupported(path, "holds " + name + " as a sparse tensor", "Export it as a dense one.");
  const at::ScalarType dtype = ScalarTypeOf(type.dtype, path);
  const std::vector<int64_t> sizes = Numbers(type.sizes);
  if (std::count(sizes.begin(), sizes.end(), 0)) return at::empty(sizes, at::dtype(dtype).device(device_));
  c10::Storage& storage = storages_[weight.member];
  if (!storage) storage = archive_.ReadStorage(weight.member);
  if (storage.nbytes() == 0)
    throw Unsupported(path, "has no numbers for " + name + ", as when a model is exported on the meta device",
                      "Export it with its weights loaded.");
  const at::Tensor tensor = ViewOf(storage, dtype, type.offset.value.value_or(-1), sizes, Numbers(type.strides));
  if (!tensor.defined()) throw Damaged(path, "the weight " + name + " does not fit its data");
  return tensor.to(device_);
}

const std::string& ProgramWeights::AttributeOf(const std::string& weight, torch::jit::Module& module) {
  std::string& attribute = attributes_[weight];
  if (!attribute.empty()) return attribute;
  if (!weights_.count(weight)) throw Damaged(archive_.path(), "it lacks the weight " + weight.substr(0, 200));
  for (ProgramWeights* other : shared_) {
    if (const auto theirs = NameIn(*other, weight)) return attribute = other->AttributeOf(*theirs, module);
  }
  attribute = Join(Split(weight, '.'), "_");
  while (attribute.empty() || module.hasattr(attribute) || module.find_method(attribute) || attribute == "forward")
    attribute += Format("_%zu", module.type()->numAttributes());
  module.register_attribute(attribute, c10::TensorType::get(), Read(weight));
  return attribute;
}

std::optional<std::string> ProgramWeights::NameIn(const ProgramWeights& other, const std::string& name) const {
  if (IsLiteral(name) || !StartsWith(name, prefix_)) return std::nullopt;
  const std::string theirs = other.prefix_ + name.substr(prefix_.size());
  return other.weights_.count(theirs) ? std::optional(theirs) : std::nullopt;
}

bool ProgramWeights::IsSame(const std::string& name, const ProgramWeights& other, const std::string& other_name) const {
  const Weight &ours = weights_.at(name), &theirs = other.weights_.at(other_name);
  const auto form = [](const TensorType& type) { return std::tie(type.dtype, type.sizes, type.strides, type.offset); };
  if (form(ours.type) != form(theirs.type)) return false;
  const c10::Storage a = archive_.ReadStorage(ours.member), b = archive_.ReadStorage(theirs.member);
  return a.nbytes() == b.nbytes() && (a.nbytes() == 0 || std::memcmp(a.data(), b.data(), a.nbytes()) == 0);
}

ProgramWeights::Origin ProgramWeights::OriginOf(const ProgramWeights& other) const {
  // A program keeps its module's whole state_dict, and only the other tensors that it uses.
  const auto is_in_state_dict = [](const auto& entry) { return StartsWith(entry.second.member, "data/weights/"); };
  const auto is_parameter = [](const auto& entry) { return entry.second.is_parameter; };
  const auto count = [](const ProgramWeights& of, const auto& test) {
    return std::count_if(of.weights_.begin(), of.weights_.end(), test);
  };
  int64_t common_entries = 0, common_parameters = 0;
  for (const auto& entry : weights_) {
    const auto theirs = NameIn(other, entry.first);
    if (theirs && !IsSame(entry.first, other, *theirs)) return Origin::kOtherModule;
    common_entries += theirs && is_in_state_dict(entry);
    common_parameters += theirs && is_parameter(entry);
  }
  const bool are_alike = common_entries == count(*this, is_in_state_dict) &&
                         common_entries == count(other, is_in_state_dict) &&
                         (class_ == other.class_ || class_.empty() || other.class_.empty());
  if (are_alike && (prefix_ == other.prefix_ || common_parameters > 0)) return Origin::kSameModule;
  for (const auto& [name, weight] : weights_) {
    for (const auto& [other_name, other_weight] : other.weights_) {
      const bool are_namesakes = weight.is_parameter && other_weight.is_parameter &&
                                 (EndsWith(name, other_name) || EndsWith(other_name, name));
      if (are_namesakes && IsSame(name, other, other_name)) return Origin::kUnclear;
    }
  }
  const bool have_own_parameters = count(*this, is_parameter) && count(other, is_parameter) && !common_parameters;
  return have_own_parameters ? Origin::kOtherModule : Origin::kUnclear;
}

void ProgramWeights::ShareWith(std::list<ProgramWeights>& earlier) {
  for (ProgramWeights& other : earlier) {
    if (OriginOf(other) == Origin::kSameModule) shared_.push_back(&other);
  }
}

void ProgramWeights::CheckStateIsOwn(const GraphPtr& graph, const ProgramWeights& other) const {
  const Aliases aliases(graph);
  std::set<std::string> written;
  for (const Node* access : NodesOf(graph, {"prim::GetAttr"})) {
    if (aliases.BecomesState(access->output())) written.insert(access->s(c10::attr::name));
  }
  if (written.empty() || OriginOf(other) != Origin::kUnclear) return;
  for (const auto& [name, attribute] : attributes_) {
    if (!written.count(attribute) || IsLiteral(name)) continue;
    for (const auto& [other_name, other_attribute] : other.attributes_) {
      if (other_attribute == attribute || LastPartOf(name) != LastPartOf(other_name) ||
          !IsSame(name, other, other_name))
        continue;
      throw Unsupported(archive_.path(),
                        "does not show whether its programs " + name_ + " and " + other.name_ + " share " + name,
                        "If they do, export both from one module, or from wrappers that hold only that. If not, save "
                        "each by itself.");
    }
  }
}

}  // namespace torchrun::exported
