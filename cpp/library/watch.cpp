#include "library/watch.h"

#include <torch/csrc/jit/api/function_impl.h>
#include <torch/csrc/jit/passes/inliner.h>

#include <cmath>

namespace torchrun {
namespace {

// Module::to() gives a tensor other memory, and does not count that as a write.
const void* StorageOf(const at::Tensor& tensor) {
  return tensor.has_storage() ? tensor.storage().unsafeGetStorageImpl() : nullptr;
}

int64_t VersionOf(const at::Tensor& tensor) { return tensor.is_inference() ? 0 : tensor._version(); }

}  // namespace

bool IsSame(const c10::IValue& now, const c10::IValue& before) {
  if (now.isDouble() && before.isDouble() && std::isnan(now.toDouble())) return std::isnan(before.toDouble());
  if (now.isString() && before.isString()) return now.toStringRef() == before.toStringRef();
  return now.is(before);
}

Watch::Weight::Weight(const at::Tensor& tensor)
    : tensor(tensor), memory(StorageOf(tensor)), version(VersionOf(tensor)) {}

bool Watch::Weight::HasChanged() const { return memory != StorageOf(tensor) || version != VersionOf(tensor); }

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
      Attribute attribute{path.empty() ? name : path + "." + name, path.empty() ? nullptr : owner, slot,
                          owner->getSlot(slot)};
      attribute.value.visit([&](const c10::IValue& each) {
        if (each.isTensor() && each.toTensor().defined()) attribute.weights.emplace_back(each.toTensor());
        return each.isModule();
      });
      attributes_.push_back(std::move(attribute));
    }
  }
}

const std::string* Watch::FindChange(const c10::ivalue::Object& self) const {
  for (const Attribute& attribute : attributes_) {
    if (!IsSame((attribute.owner ? *attribute.owner : self).getSlot(attribute.slot), attribute.value) ||
        std::any_of(attribute.weights.begin(), attribute.weights.end(), std::mem_fn(&Weight::HasChanged)))
      return &attribute.name;
  }
  return nullptr;
}

}  // namespace torchrun
