#include "lowering/model/widen.h"

#include "lowering/model/adapt.h"
#include "lowering/model/convert.h"

namespace torchrun {
namespace {

bool IsHalfType(int64_t type) {
  return type == static_cast<int64_t>(at::kHalf) || type == static_cast<int64_t>(at::kBFloat16);
}

bool HasHalves(const at::Tensor& tensor) {
  return tensor.defined() && tensor.has_storage() && IsHalfType(static_cast<int64_t>(tensor.scalar_type()));
}

bool HoldsHalves(const c10::IValue& value) {
  bool holds = false;
  value.visit([&](const c10::IValue& part) { return holds |= part.isTensor() && HasHalves(part.toTensor()); });
  return holds;
}

// Tensors that shared memory still do.
class Widener {
 public:
  c10::IValue operator()(const c10::IValue& value) {
    return MapTensors(value, [&](const at::Tensor& tensor) {
      if (!HasHalves(tensor)) return tensor;
      auto& [pin, whole] = storages_[tensor.storage().unsafeGetStorageImpl()];
      if (!whole.defined()) {
        pin = tensor.storage().getWeakStorageImpl();
        whole = at::empty({0}, tensor.options()).set_(tensor.storage()).to(at::kFloat);
      }
      return whole.as_strided(tensor.sizes(), tensor.strides(), tensor.storage_offset());
    });
  }

 private:
  // The pin keeps the address from being reused.
  std::map<const void*, std::pair<std::optional<c10::weak_intrusive_ptr<c10::StorageImpl>>, at::Tensor>> storages_;
};

// An exported program checks its arguments' types.
std::string WidenedCheck(const std::string& text) {
  Json check = Json::parse(text);
  if (!check.contains("contract")) return text;
  for (Json& leaf : check["contract"]["leaves"]) {
    if (leaf.contains("dtype") && IsHalfType(leaf["dtype"])) leaf["dtype"] = at::kFloat;
  }
  return check.dump(-1, ' ', /*ensure_ascii=*/true);
}

std::optional<c10::IValue> WidenedInput(const Node* node, size_t input, Widener& widen) {
  const std::optional<c10::IValue> constant = torch::jit::toIValue(node->input(input));
  if (!constant) return std::nullopt;
  if (Is(node, {"torchrun::check"}) && input == 0) return WidenedCheck(constant->toStringRef());
  if (!constant->isInt()) return HoldsHalves(*constant) ? std::optional(widen(*constant)) : std::nullopt;
  const c10::FunctionSchema* const schema = IsHalfType(constant->toInt()) ? node->maybeSchema() : nullptr;
  if (!schema || input >= schema->arguments().size() || !EndsWith(schema->arguments()[input].name(), "dtype"))
    return std::nullopt;
  if (node->kind() == c10::aten::view) {
    throw BadInput("The model reads other bytes as half-precision numbers, so it cannot be widened to float32.",
                   "Leave --precision out, or export it in float32.", code::kUnsupportedModel);
  }
  return at::kFloat;
}

}  // namespace

std::optional<at::ScalarType> HalfTypeOfWeights(const torch::jit::Module& module) {
  for (const c10::IValue& attribute : module.attributes()) {
    if (attribute.isTensor() && HasHalves(attribute.toTensor()) && attribute.toTensor().dim() > 1)
      return attribute.toTensor().scalar_type();
  }
  return std::nullopt;
}

void WidenHalves(Loaded& loaded) {
  const c10::NoGradGuard no_gradients;
  Widener widen;
  for (const torch::jit::Module& part : loaded.module.modules()) {
    c10::ivalue::Object& owner = *part._ivalue();
    for (size_t slot = 0; slot < owner.slots().size(); ++slot) {
      if (!owner.getSlot(slot).isObject() && HoldsHalves(owner.getSlot(slot)))
        owner.setSlot(slot, widen(owner.getSlot(slot)));
    }
    for (const GraphPtr& graph : GraphsOf(part))
      ReplaceInputs(graph, [&](const Node* node, size_t input) { return WidenedInput(node, input, widen); });
  }
  for (auto& [method, example] : loaded.examples) {
    for (c10::IValue& argument : example.arguments) argument = widen(argument);
  }
}

}  // namespace torchrun
