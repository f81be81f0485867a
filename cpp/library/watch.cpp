#include "library/watch.h"

#include <torch/csrc/jit/api/function_impl.h>
#include <torch/csrc/jit/passes/inliner.h>

#include <cstring>

namespace torchrun {
namespace {

using DenseParts = c10::SmallVector<at::Tensor, 3>;

DenseParts DensePartsOf(const at::Tensor& tensor) {
  if (tensor.layout() == at::kSparse) return {tensor._indices(), tensor._values()};
  if (tensor.layout() == at::kSparseCsr) return {tensor.crow_indices(), tensor.col_indices(), tensor.values()};
  return {tensor};
}

bool IsReadable(const at::Tensor& tensor) {
  return tensor.is_cpu() && tensor.layout() == at::kStrided && !tensor.is_nested() && tensor.has_storage();
}

}  // namespace

bool IsSame(const c10::IValue& now, const c10::IValue& before) {
  if (now.isDouble() && before.isDouble()) {  // NaN is itself, and -0 is not 0
    const double numbers[] = {now.toDouble(), before.toDouble()};
    return std::memcmp(&numbers[0], &numbers[1], sizeof(double)) == 0;
  }
  if (now.isString() && before.isString()) return now.toStringRef() == before.toStringRef();
  return now.is(before);
}

Watch::Weight::Weight(const at::Tensor& tensor)
    : alias_(tensor.tensor_data()), content_(Snapshot::Of(tensor.storage())) {}

// set_data() and Module::to() change a tensor, and leave its old memory as it was.
bool Watch::Weight::Differs(const at::Tensor& now, PageMap& pages) const {
  return !IsReadable(now) || !now.storage().is_alias_of(alias_.storage()) || now.dtype() != alias_.dtype() ||
         now.sizes() != alias_.sizes() || now.strides() != alias_.strides() ||
         now.storage_offset() != alias_.storage_offset() || now.is_neg() != alias_.is_neg() ||
         now.is_conj() != alias_.is_conj() || (now.is_quantized() && now.quantizer() != alias_.quantizer()) ||
         content_->Differs(pages);
}

bool Watch::Attribute::Differs(const c10::IValue& now, PageMap& pages) const {
  auto part = parts.begin();
  auto weight = weights.begin();
  bool differs = false;
  now.visit([&](const c10::IValue& each) {
    differs = differs || part == parts.end() || !IsSame(each, *part++);
    if (!differs && each.isTensor() && each.toTensor().defined()) {
      for (const at::Tensor& dense : DensePartsOf(each.toTensor()))
        differs = differs || weight == weights.end() || (weight++)->Differs(dense, pages);
    }
    return differs || each.isModule();
  });
  return differs || part != parts.end();
}

void Watch::Add(Attribute attribute, const c10::IValue& value) {
  value.visit([&](const c10::IValue& each) {
    attribute.parts.push_back(each);
    if (!each.isTensor() || !each.toTensor().defined()) return each.isModule();
    for (const at::Tensor& dense : DensePartsOf(each.toTensor())) {
      if (IsReadable(dense)) {
        attribute.weights.emplace_back(dense);
      } else {
        unreadable_ = attribute.name;
      }
    }
    return false;
  });
  attributes_.push_back(std::move(attribute));
}

Watch::Watch(const Method& method) {
  const torch::jit::Module& root = method.model().module();
  const GraphPtr graph = root.get_method(method.name()).graph()->copy();
  torch::jit::Inline(*graph);
  std::set<std::string> read;
  for (const Node* access : NodesOf(graph, {"prim::GetAttr"})) read.insert(access->s(c10::attr::name));
  const bool may_read_any = !NodesOf(graph, {"prim::CallMethod", "prim::fork"}).empty();
  for (const auto& [path, part] : root.named_modules()) {
    c10::ivalue::Object* owner = part._ivalue().get();
    for (size_t slot = 0; slot < owner->slots().size(); ++slot) {
      const std::string& name = owner->type()->getAttributeName(slot);
      if (method.model().state().Has(owner, slot) || !(may_read_any || read.count(name))) continue;
      Add({path.empty() ? name : path + "." + name, path.empty() ? nullptr : owner, slot}, owner->getSlot(slot));
    }
  }
}

const std::string* Watch::FindChange(const c10::ivalue::Object& self) const {
  const c10::NoGradGuard no_gradients;
  PageMap pages;
  for (const Attribute& attribute : attributes_) {
    if (attribute.Differs((attribute.owner ? *attribute.owner : self).getSlot(attribute.slot), pages))
      return &attribute.name;
  }
  return nullptr;
}

}  // namespace torchrun
