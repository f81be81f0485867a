#include "base/values.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/half.h"
#include "base/text.h"

namespace torchrun {

const DType& DTypeOf(int32_t code) {
  if (code < 0 || code >= static_cast<int32_t>(kDTypes.size())) {
    throw BadInput(Format("%d is not an element type.", code), "Use a torchrun_dtype.");
  }
  return kDTypes[code];
}

const DType* FindDType(char numpy_kind, int64_t size) {
  for (const DType& dtype : kDTypes) {
    if (dtype.numpy_kind == numpy_kind && dtype.size == size) return &dtype;
  }
  return nullptr;
}

std::string DTypeNames() {
  std::vector<std::string> names;
  for (const DType& dtype : kDTypes) names.emplace_back(dtype.name);
  return Join(names, ", ");
}

std::string ShapeText(const Shape& shape) {
  std::vector<std::string> sizes;
  for (int64_t size : shape) sizes.push_back(std::to_string(size));
  return shape.empty() ? "scalar" : Join(sizes, "x");
}

size_t CheckedBytes(const Shape& shape, int element_size) {
  static const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (shape.size() > kMaxRank) {
    throw BadInput(Format("A tensor has %zu dimensions.", shape.size()), Format("The limit is %d.", kMaxRank));
  }
  // An empty tensor's other sizes count too: strides are made from them.
  double bytes = element_size;
  for (int64_t size : shape) {
    if (size < 0) throw BadInput("The shape " + ShapeText(shape) + " has a negative size.", "Give every size.");
    bytes *= std::max<int64_t>(size, 1);
  }
  if (bytes > memory) {
    throw BadInput(Format("A tensor of shape %s takes %.3g GB, and this machine has %.1f GB.", ShapeText(shape).c_str(),
                          bytes / 1e9, memory / 1e9),
                   "Use a smaller shape.");
  }
  return std::count(shape.begin(), shape.end(), 0) ? 0 : static_cast<size_t>(bytes);
}

size_t DataBytes(const torchrun_value& value) {
  if (value.kind == TORCHRUN_TENSOR) return CheckedBytes(ShapeOf(value), DTypeOf(value.dtype).size);
  return value.kind == TORCHRUN_STRING ? value.count : 0;
}

namespace {

template <typename T>
T Stored(const torchrun_value& tensor, size_t index) {
  return static_cast<const T*>(tensor.data)[index];
}

}  // namespace

Number ElementOf(const torchrun_value& tensor, size_t index) {
  // clang-format off
  switch (tensor.dtype) {
    case TORCHRUN_FLOAT32: return Stored<float>(tensor, index);
    case TORCHRUN_FLOAT64: return Stored<double>(tensor, index);
    case TORCHRUN_FLOAT16: return FromHalf(Stored<uint16_t>(tensor, index));
    case TORCHRUN_INT64: return static_cast<double>(Stored<int64_t>(tensor, index));
    case TORCHRUN_INT32: return Stored<int32_t>(tensor, index);
    case TORCHRUN_INT16: return Stored<int16_t>(tensor, index);
    case TORCHRUN_INT8: return Stored<int8_t>(tensor, index);
    case TORCHRUN_COMPLEX64: return Stored<std::complex<float>>(tensor, index);
    case TORCHRUN_COMPLEX128: return Stored<Number>(tensor, index);
    default: return Stored<uint8_t>(tensor, index);
  }
  // clang-format on
}

size_t ElementCount(const torchrun_value& tensor) { return DataBytes(tensor) / DTypeOf(tensor.dtype).size; }

std::optional<torchrun_value> AsTensor(const torchrun_value& value) {
  const auto scalar = [](torchrun_dtype dtype, const void* data) {
    return torchrun_value{TORCHRUN_TENSOR, dtype, 0, nullptr, const_cast<void*>(data), 0, 0};
  };
  if (value.kind == TORCHRUN_REAL) return scalar(TORCHRUN_FLOAT64, &value.real);
  if (value.kind == TORCHRUN_INTEGER) return scalar(TORCHRUN_INT64, &value.integer);
  if (value.kind == TORCHRUN_BOOLEAN) return scalar(TORCHRUN_BOOL, &value.integer);
  return value.kind == TORCHRUN_TENSOR ? std::optional(value) : std::nullopt;
}

void Result::SetText(int new_status, std::string new_text) {
  status = new_status;
  text_ = std::move(new_text);
  text = text_.c_str();
}

void Result::Add(const torchrun_value& value) {
  values_.push_back(value);
  values = values_.data();
  count = static_cast<int64_t>(values_.size());
}

void Result::AddContainer(torchrun_kind kind, size_t size) {
  Add({kind, 0, static_cast<int64_t>(size), nullptr, nullptr, 0, 0});
}

void Result::AddString(std::string_view string) {
  char* copy = static_cast<char*>(Allocate(string.size()));
  std::copy(string.begin(), string.end(), copy);
  Add({TORCHRUN_STRING, 0, static_cast<int64_t>(string.size()), nullptr, copy, 0, 0});
}

void* Result::Allocate(size_t bytes) {
  Keep(std::shared_ptr<char[]>(new char[bytes + 1]));
  return owners_.back().get();
}

}  // namespace torchrun
