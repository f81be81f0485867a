#include "lowering/bridge.h"

#include <ATen/quantized/QTensorImpl.h>
#include <ATen/quantized/Quantizer.h>
#include <c10/core/CPUAllocator.h>

#include "lowering/model/convert.h"

namespace torchrun {
namespace {

class LibtorchObject final : public plan::Object {
 public:
  explicit LibtorchObject(c10::IValue given) : value(std::move(given)) {}

  std::optional<plan::Tensor> AsTensor() const override {
    return value.isTensor() ? ViewOf(value.toTensor()) : std::nullopt;
  }
  std::optional<int64_t> Length() const override {
    return value.isList() ? std::optional<int64_t>(value.toListRef().size()) : std::nullopt;
  }
  plan::Value Item(int64_t index) const override { return ToPlan(value.toListRef()[index]); }
  std::string Text() const override { return DescribeArguments({value})[0]; }

  const c10::IValue value;
};

std::optional<plan::Type> PlanTypeOf(const at::Tensor& tensor) {
  const at::ScalarType type = tensor.scalar_type();
  if (type == at::kQUInt8 && at::get_qtensorimpl(tensor)->quantizer()->qscheme() == at::kPerTensorAffine)
    return plan::Type::kQuantised;
  return plan::TypeNumbered(static_cast<int64_t>(type));
}

// Steps make floats and quantised bytes.
std::shared_ptr<plan::Object> Adopt(const plan::Tensor& own, kernels::Memory memory) {
  at::DataPtr data(own.data, own.data, memory.get_deleter().function, at::kCPU);
  memory.release();
  c10::Storage storage(c10::Storage::use_byte_size_t(), own.bytes(), std::move(data), c10::GetCPUAllocator(),
                       /*resizable=*/true);
  at::Tensor tensor =
      own.type == plan::Type::kQuantised
          ? at::detail::make_tensor<at::QTensorImpl>(
                std::move(storage), c10::DispatchKeySet(c10::DispatchKey::QuantizedCPU),
                caffe2::TypeMeta::Make<c10::quint8>(),
                at::make_per_tensor_affine_quantizer(own.scale, own.zero_point, at::kQUInt8))
          : at::detail::make_tensor<c10::TensorImpl>(std::move(storage), c10::DispatchKeySet(c10::DispatchKey::CPU),
                                                     caffe2::TypeMeta::Make<float>());
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(at::IntArrayRef(own.sizes.begin(), own.sizes.end()),
                                                      at::IntArrayRef(own.strides.begin(), own.strides.end()));
  return std::make_shared<LibtorchObject>(std::move(tensor));
}

}  // namespace

std::optional<plan::Tensor> ViewOf(const at::Tensor& tensor) {
  if (!tensor.defined() || !tensor.is_cpu() || tensor.layout() != at::kStrided || tensor.is_nested() ||
      tensor.is_neg() || tensor.is_conj() || tensor._is_zerotensor() || !tensor.has_storage() ||
      tensor.dim() > plan::kMostAxes)
    return std::nullopt;
  const std::optional<plan::Type> type = PlanTypeOf(tensor);
  if (!type) return std::nullopt;
  const at::IntArrayRef sizes = tensor.sizes(), strides = tensor.strides();
  plan::Tensor view{{sizes.data(), sizes.data() + sizes.size()},
                    {strides.data(), strides.data() + strides.size()},
                    *type,
                    const_cast<void*>(tensor.const_data_ptr())};
  view.is_writable = true;
  if (type == plan::Type::kQuantised) {
    const auto& quantiser = static_cast<const at::PerTensorAffineQuantizer&>(*at::get_qtensorimpl(tensor)->quantizer());
    view.scale = quantiser.scale();
    view.zero_point = quantiser.zero_point();
  }
  return view;
}

bool IsLibtorchs(const plan::Value& value) { return dynamic_cast<const LibtorchObject*>(value.object()); }

plan::Value ToPlan(c10::IValue value) {
  using Content = plan::Value::Content;
  if (value.isNone()) return {};
  if (value.isBool()) return Content(value.toBool());
  if (value.isInt()) return Content(value.toInt());
  if (value.isDouble()) return Content(value.toDouble());
  return Content(std::make_shared<LibtorchObject>(std::move(value)));
}

c10::IValue ToLibtorch(const plan::Value& value) {
  if (plan::Object* object = value.object()) {
    if (typeid(*object) == typeid(plan::OwnTensor)) object = &static_cast<plan::OwnTensor*>(object)->HandOver(Adopt);
    return static_cast<const LibtorchObject*>(object)->value;
  }
  if (const auto* whole = std::get_if<int64_t>(&value.content())) return *whole;
  if (const auto* real = std::get_if<double>(&value.content())) return *real;
  return value.is_none() ? c10::IValue() : c10::IValue(value.flag());
}

}  // namespace torchrun
