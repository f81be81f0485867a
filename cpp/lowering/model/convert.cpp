#include "lowering/model/convert.h"

#include <ATen/core/enum_type.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/scalar_tensor.h>

#include <map>

#include "base/error.h"
#include "base/state_memory.h"
#include "base/text.h"

namespace torchrun {
namespace {

// In the order of torchrun_dtype.
constexpr std::array<at::ScalarType, kDTypes.size()> kScalarTypes = {
    at::kFloat, at::kDouble, at::kHalf, at::kLong,         at::kInt,          at::kShort,
    at::kChar,  at::kByte,   at::kBool, at::kComplexFloat, at::kComplexDouble};

const DType* DTypeFor(at::ScalarType type) {
  const auto found = std::find(kScalarTypes.begin(), kScalarTypes.end(), type);
  return found == kScalarTypes.end() ? nullptr : &kDTypes[found - kScalarTypes.begin()];
}

void AddTensor(const at::Tensor& given, bool shared, Result& result) {
  // Memory from the caller has no allocator; a weight has another owner.
  shared = shared || given.use_count() > 1 ||
           (given.has_storage() && (given.storage().use_count() > 1 || !given.storage().allocator()));
  at::Tensor tensor = ForCaller(given);
  if (!tensor.is_contiguous() || (shared && tensor.is_same(given))) tensor = tensor.clone(at::MemoryFormat::Contiguous);
  result.Add({TORCHRUN_TENSOR, DTypeFor(tensor.scalar_type())->code, tensor.dim(), tensor.sizes().data(),
              tensor.data_ptr(), 0, 0});
  result.Keep(std::make_shared<at::Tensor>(std::move(tensor)));
}

void AddValue(const c10::IValue& value, bool shared, int depth, Result& result) {
  CheckNesting(depth);
  if (value.isTensor() && value.toTensor().defined()) return AddTensor(value.toTensor(), shared, result);
  if (value.isNone() || value.isTensor()) return result.AddContainer(TORCHRUN_NONE, 0);
  if (value.isBool()) return result.Add({TORCHRUN_BOOLEAN, 0, 0, nullptr, nullptr, value.toBool(), 0});
  if (value.isInt()) return result.Add({TORCHRUN_INTEGER, 0, 0, nullptr, nullptr, value.toInt(), 0});
  if (value.isDouble()) return result.Add({TORCHRUN_REAL, 0, 0, nullptr, nullptr, 0, value.toDouble()});
  if (value.isComplexDouble()) return AddTensor(at::scalar_tensor(value.toScalar(), at::kComplexDouble), false, result);
  if (value.isDevice()) return result.AddString(value.toDevice().str());
  if (value.isEnum()) return result.AddString(value.toEnumHolder()->name());
  if (value.isString()) return result.AddString(value.toStringRef());
  shared = shared || value.use_count() > 1;
  if (value.isTuple() || value.isList()) {
    const auto items = value.isTuple() ? value.toTupleRef().elements().asArrayRef() : value.toListRef();
    result.AddContainer(value.isTuple() ? TORCHRUN_TUPLE : TORCHRUN_LIST, items.size());
    for (const c10::IValue& item : items) AddValue(item, shared, depth + 1, result);
  } else if (value.isGenericDict()) {
    const auto dict = value.toGenericDict();
    result.AddContainer(TORCHRUN_DICT, dict.size());
    for (const auto& entry : dict) {
      AddValue(entry.key(), true, depth + 1, result);
      AddValue(entry.value(), shared, depth + 1, result);
    }
  } else {
    throw BadInput("The model returns a " + value.type()->annotation_str() + ", which cannot leave it.",
                   "Return tensors, numbers and strings, or tuples, lists and dicts of them.");
  }
}

std::string DescribeValue(const c10::IValue& value) {
  if (value.isTensor()) return ShapeText(value.toTensor().sizes().vec()) + ":" + NameOf(value.toTensor().scalar_type());
  if (value.isTuple()) return "(" + Join(DescribeArguments(value.toTupleRef().elements().vec()), ", ") + ")";
  if (value.isList()) return "[" + Join(DescribeArguments(value.toListRef().vec()), ", ") + "]";
  if (!value.isGenericDict()) return c10::str(value);
  std::vector<std::string> entries;
  for (const auto& entry : value.toGenericDict())
    entries.push_back(DescribeValue(entry.key()) + ": " + DescribeValue(entry.value()));
  return "{" + Join(entries, ", ") + "}";
}

c10::Storage SparseCopy(const c10::Storage& storage) {
  auto* const pages = new std::shared_ptr<void>(CopySparsely(storage.data(), storage.nbytes()));
  at::DataPtr data(pages->get(), pages, [](void* kept) { delete static_cast<std::shared_ptr<void>*>(kept); }, at::kCPU);
  return {c10::Storage::use_byte_size_t(), storage.nbytes(), std::move(data), c10::GetCPUAllocator(),
          /*resizable=*/true};
}

}  // namespace

at::ScalarType ScalarTypeNamed(const std::string& name) {
  for (const DType& dtype : kDTypes) {
    if (name == dtype.name) return kScalarTypes[dtype.code];
  }
  if (name != "bfloat16")
    throw BadInput("The runner cannot take tensors of " + name + ".", "Use bfloat16, " + DTypeNames() + ".",
                   code::kUnsupportedModel);
  return at::kBFloat16;
}

std::string NameOf(at::ScalarType type) {
  if (const DType* dtype = DTypeFor(type)) return dtype->name;
  return type == at::kBFloat16 ? "bfloat16" : c10::toString(type);
}

at::Tensor BorrowTensor(const torchrun_value& value) {
  return at::from_blob(value.data, at::IntArrayRef(value.shape, value.count), kScalarTypes[DTypeOf(value.dtype).code]);
}

void AddOutput(const c10::IValue& value, Result& result) { AddValue(value, false, 0, result); }

at::Tensor AsDense(const at::Tensor& tensor) {
  if (tensor.device().type() == at::kPrivateUse1) return tensor.cpu();
  return tensor.is_quantized() ? tensor.dequantize() : tensor.layout() != at::kStrided ? tensor.to_dense() : tensor;
}

at::Tensor ForCaller(const at::Tensor& given) {
  at::Tensor tensor = AsDense(given);
  if (!DTypeFor(tensor.scalar_type())) {
    tensor = tensor.to(tensor.is_complex() ? at::kComplexFloat : tensor.is_floating_point() ? at::kFloat : at::kLong);
    if (given.scalar_type() == at::kUInt64 && tensor.lt(0).any().item<bool>())
      throw BadInput("The model returns a uint64 that an int64 cannot hold.", "Return it as int64, by view().");
  }
  if (!tensor.is_cpu() || tensor.is_conj() || tensor.is_neg()) tensor = tensor.cpu().resolve_conj().resolve_neg();
  return tensor;
}

at::Tensor InAxisOrder(const at::Tensor& tensor, at::IntArrayRef axes) {
  std::vector<int64_t> back(axes.size());
  for (size_t i = 0; i < axes.size(); ++i) back[axes[i]] = i;
  return tensor.permute(axes).contiguous().permute(back);
}

c10::IValue MapTensors(const c10::IValue& value, const std::function<at::Tensor(const at::Tensor&)>& change) {
  if (value.isTensor()) return value.toTensor().defined() ? change(value.toTensor()) : value;
  if (value.isTuple()) {
    std::vector<c10::IValue> items;
    for (const c10::IValue& item : value.toTupleRef().elements()) items.push_back(MapTensors(item, change));
    return c10::ivalue::Tuple::createNamed(std::move(items), value.toTupleRef().type());
  }
  if (value.isList()) {
    c10::impl::GenericList list(value.toList().elementType());
    for (const c10::IValue& item : value.toListRef()) list.push_back(MapTensors(item, change));
    return list;
  }
  if (value.isGenericDict()) {
    const auto source = value.toGenericDict();
    c10::impl::GenericDict dict(source.keyType(), source.valueType());
    for (const auto& entry : source) dict.insert(entry.key(), MapTensors(entry.value(), change));
    return dict;
  }
  return value;
}

Stack DeepCopy(const Stack& values) {
  const c10::NoGradGuard no_gradients;
  const c10::IValue whole = c10::ivalue::Tuple::create(values);
  // By itself, libtorch would give each view memory of its own.
  std::map<const void*, std::vector<at::Tensor>> views;
  whole.visit([&](const c10::IValue& part) {
    if (part.isTensor() && part.toTensor().has_storage() && part.toTensor().is_cpu() && !part.toTensor().is_quantized())
      views[part.toTensor().storage().unsafeGetStorageImpl()].push_back(part.toTensor());
    return false;
  });
  c10::IValue::HashIdentityIValueMap copies;
  for (const auto& [storage, tensors] : views) {
    const at::Tensor& first = tensors[0];
    const bool is_large = first.nbytes() >= kLeastSparseBytes && first.nbytes() == first.storage().nbytes() &&
                          first.is_floating_point() && !first.requires_grad() && !first.is_neg();
    if (tensors.size() < 2 && !is_large) continue;
    const c10::Storage copy =
        is_large ? SparseCopy(first.storage()) : at::empty({0}, at::kByte).set_(first.storage()).clone().storage();
    for (const at::Tensor& view : tensors)
      copies[view] = view.new_empty({0}).set_(copy, view.storage_offset(), view.sizes(), view.strides());
  }
  return whole.deepcopy(copies).toTupleRef().elements().vec();
}

std::vector<std::string> DescribeArguments(const Stack& arguments) {
  std::vector<std::string> descriptions;
  for (const c10::IValue& argument : arguments) descriptions.push_back(DescribeValue(argument));
  return descriptions;
}

}  // namespace torchrun
