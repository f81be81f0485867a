// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <istream>
#include <string>
#include <vector>

#include "base/values.h"

namespace torchrun {

// Row-major and little-endian, however the file was laid out.
struct Array {
  torchrun_dtype dtype;
  Shape shape;
  std::vector<char> bytes;

  torchrun_value View() const {
    void* const data = const_cast<char*>(bytes.data());
    return {TORCHRUN_TENSOR, dtype, static_cast<int64_t>(shape.size()), shape.data(), data, 0, 0};
  }
};

// `name` is for messages.
Array ReadNpy(std::istream& stream, const std::string& name);
Array ReadNpyFile(const std::string& path);
std::string NpyHeader(const torchrun_value& tensor);

}  // namespace torchrun
