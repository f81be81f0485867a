#include "lowering/weight_store.h"

#include <c10/core/impl/alloc_cpu.h>

#include "lowering/bridge.h"
#include "lowering/threads.h"
#include "plan/views.h"
#include "session/arena.h"

namespace torchrun {
namespace {

// So that packed weights take the place of the originals that were just freed, also where libtorch has its own malloc.
kernels::Memory AllocateAsLibtorch(size_t bytes) {
  kernels::Memory memory(c10::alloc_cpu(bytes), {c10::free_cpu});
  AdviseHugePages(memory.get(), bytes);
  return memory;
}

kernels::Context PackingContext() {
  return {kernels::Select(kernels::Operation::kVectors)->vectors, KernelThreads(), AllocateAsLibtorch};
}

plan::FilterSource SourceOf(std::function<TorchFilters()> make) {
  return [make = std::move(make)] {
    const auto made = std::make_shared<TorchFilters>(make());
    const auto numbers = [](at::Tensor& list) {
      return list.defined() ? (list = list.contiguous()).const_data_ptr<float>() : nullptr;
    };
    const at::Tensor image = made->weight.dim() == 2 ? made->weight.unsqueeze(2) : made->weight;
    return plan::Filters{plan::ImageOf(ViewOf(image).value()), numbers(made->bias), numbers(made->scales), made};
  };
}

plan::Filters FiltersInGroups(const Weight& weight, const at::Tensor& bias) {
  const at::Tensor& numbers = weight.parts[0];
  const int64_t outputs = numbers.size(0), inputs = numbers.size(1), groups = weight.groups();
  const auto for_each_group = [&](const at::Tensor& given) {
    if (!given.defined()) return given;
    const int64_t down = given.size(0), across = given.size(1);
    return given.reshape({down, 1, across, 1}).expand({down, outputs / down, across, groups / across}).contiguous();
  };
  const auto made = std::make_shared<std::array<at::Tensor, 4>>(
      std::array{numbers.contiguous(), for_each_group(weight.scale), for_each_group(weight.zero_point),
                 bias.defined() ? bias.contiguous() : bias});
  const auto floats = [&](int index) {
    return (*made)[index].defined() ? (*made)[index].const_data_ptr<float>() : nullptr;
  };
  const kernels::QuantisedFilters filters{
      {(*made)[0].const_data_ptr<int8_t>(), inputs}, outputs, inputs, groups, floats(1), floats(2)};
  return {{}, floats(3), nullptr, made, filters};
}

std::string BytesOf(const at::Tensor& small) {
  if (!small.defined()) return "none;";
  const at::Tensor dense = small.contiguous();
  return c10::str(dense.sizes()) + std::string(static_cast<const char*>(dense.const_data_ptr()), dense.nbytes());
}

// The scales of groups are too many to keep.
std::string DigestOf(const at::Tensor& numbers) { return c10::str(std::hash<std::string>()(BytesOf(numbers)), ";"); }

}  // namespace

LazyFilters::LazyFilters(const Weight& weight, const at::Tensor& bias)
    : source_(SourceOf([=] { return TorchFilters{weight.Compute(), bias, weight.Scales()}; })) {
  for (const at::Tensor& part : weight.parts) {
    identity_ +=
        c10::str(part.storage().unsafeGetStorageImpl(), "+", part.storage_offset(), part.sizes(), part.strides());
    pins_.push_back(std::make_shared<c10::weak_intrusive_ptr<c10::StorageImpl>>(part.storage().getWeakStorageImpl()));
  }
  // Folding computes these anew for each method.
  identity_ += BytesOf(weight.factor) + BytesOf(bias) + DigestOf(weight.scale) + DigestOf(weight.zero_point);
}

LazyFilters::LazyFilters(const c10::IValue& object, std::function<TorchFilters()> make)
    : source_(SourceOf(std::move(make))),
      identity_(c10::str(object.internalToPointer())),
      pins_{std::make_shared<c10::WeakIValue>(object)} {}

LazyFilters LazyFilters::InGroups(const Weight& weight, const at::Tensor& bias) {
  LazyFilters filters(weight, bias);
  filters.Rearrange("in groups", [&](plan::FilterSource) { return [=] { return FiltersInGroups(weight, bias); }; });
  return filters;
}

void LazyFilters::Rearrange(const std::string& how,
                            const std::function<plan::FilterSource(plan::FilterSource)>& rearrange) {
  source_ = rearrange(std::move(source_));
  identity_ += how;
}

std::unique_ptr<plan::PackedWeights> PackForNow(const TorchFilters& filters, const kernels::Kernel& kernel) {
  auto weights = std::make_unique<plan::PackedWeights>(PackingContext(), SourceOf([=] { return filters; }), &kernel);
  weights->Pack();
  return weights;
}

std::shared_ptr<plan::PackedWeights> WeightStore::Get(const LazyFilters& filters, const kernels::Kernel* kernel,
                                                      int64_t groups) {
  Entry& entry = entries_[c10::str(kernel ? kernel->name : "depthwise", "/", groups, "/") + filters.identity_];
  if (auto known = entry.weights.lock()) return known;
  const auto weights = std::make_shared<plan::PackedWeights>(PackingContext(), filters.source_, kernel, groups);
  if (!kernel) weights->Pack();  // they are few, and their step reads them before it begins
  entry = {weights, filters.pins_};
  return weights;
}

}  // namespace torchrun
