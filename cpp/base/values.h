// Element types, shapes, and trees of torchrun_value.
#pragma once

#include <array>
#include <complex>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "torchrun.h"

namespace torchrun {

constexpr int kMaxRank = 64;
constexpr int kMaxNesting = 64;

struct DType {
  torchrun_dtype code;
  const char* name;
  char numpy_kind;
  int size;
};

// In the order of their codes.
inline constexpr std::array<DType, 11> kDTypes = {{
    {TORCHRUN_FLOAT32, "float32", 'f', 4},
    {TORCHRUN_FLOAT64, "float64", 'f', 8},
    {TORCHRUN_FLOAT16, "float16", 'f', 2},
    {TORCHRUN_INT64, "int64", 'i', 8},
    {TORCHRUN_INT32, "int32", 'i', 4},
    {TORCHRUN_INT16, "int16", 'i', 2},
    {TORCHRUN_INT8, "int8", 'i', 1},
    {TORCHRUN_UINT8, "uint8", 'u', 1},
    {TORCHRUN_BOOL, "bool", 'b', 1},
    {TORCHRUN_COMPLEX64, "complex64", 'c', 8},
    {TORCHRUN_COMPLEX128, "complex128", 'c', 16},
}};

const DType& DTypeOf(int32_t code);
const DType* FindDType(char numpy_kind, int64_t size);
std::string DTypeNames();

struct Inputs {
  const torchrun_value* values = nullptr;
  int64_t count = 0;
};

using Shape = std::vector<int64_t>;

std::string ShapeText(const Shape& shape);
// Refuses a shape that is negative, or larger than this machine's memory.
size_t CheckedBytes(const Shape& shape, int element_size);

inline Shape ShapeOf(const torchrun_value& tensor) { return Shape(tensor.shape, tensor.shape + tensor.count); }
size_t DataBytes(const torchrun_value& value);

using Number = std::complex<double>;

size_t ElementCount(const torchrun_value& tensor);
Number ElementOf(const torchrun_value& tensor, size_t index);
// A number becomes a tensor of no dimensions, which points into `value`.
std::optional<torchrun_value> AsTensor(const torchrun_value& value);

// A torchrun_result, together with the memory that it points to.
class Result : public torchrun_result {
 public:
  Result() : torchrun_result{TORCHRUN_OK, "", nullptr, 0} {}
  Result(const Result&) = delete;
  Result& operator=(const Result&) = delete;

  void SetText(int new_status, std::string new_text);
  void Add(const torchrun_value& value);
  void AddContainer(torchrun_kind kind, size_t size);
  void AddString(std::string_view string);
  void Keep(std::shared_ptr<void> owner) { owners_.push_back(std::move(owner)); }
  // Uninitialised, and aligned for any element type.
  void* Allocate(size_t bytes);

  std::string error_code;

 private:
  std::string text_;
  std::vector<torchrun_value> values_;
  std::vector<std::shared_ptr<void>> owners_;
};

}  // namespace torchrun
