#include "base/npy.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/error.h"
#include "base/text.h"

namespace torchrun {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr size_t kMaxNpyHeaderBytes = 1 << 20;

Error BadNpy(const std::string& name, const std::string& cause) {
  return BadInput(name + " " + cause + ".", "Save the array again with numpy.save().");
}

// Grows with what is really there, so that a header which lies allocates nothing.
std::vector<char> ReadExactly(std::istream& stream, size_t size, const std::string& name) {
  std::vector<char> bytes;
  while (bytes.size() < size) {
    const size_t done = bytes.size();
    bytes.resize(std::min(size, std::max<size_t>(2 * done, 1 << 20)));
    if (!stream.read(bytes.data() + done, bytes.size() - done)) throw BadNpy(name, "is cut short");
  }
  return bytes;
}

std::string ReadNpyHeader(std::istream& stream, const std::string& name) {
  char start[8] = {};
  stream.read(start, sizeof start);
  const std::string_view opening(start, stream.gcount());
  if (opening.empty()) throw BadNpy(name, "is empty, or is not a file");
  if (StartsWith(opening, "PK")) throw BadNpy(name, "is a zip archive such as .npz, not one array");
  if (opening.size() < sizeof start || !StartsWith(opening, kNpyMagic)) throw BadNpy(name, "is not a .npy file");
  if (start[6] < 1 || start[6] > 3) throw BadNpy(name, Format("has the unknown format version %d", start[6]));
  uint32_t size = 0;
  const std::vector<char> size_bytes = ReadExactly(stream, start[6] == 1 ? 2 : 4, name);
  std::memcpy(&size, size_bytes.data(), size_bytes.size());
  if (size > kMaxNpyHeaderBytes) throw BadNpy(name, "has a header of more than 1 MiB");
  const std::vector<char> header = ReadExactly(stream, size, name);
  return std::string(header.begin(), header.end());
}

// The header is a Python dict. This gives what follows one of its keys, without blanks.
std::string AfterKey(std::string header, const std::string& key, const std::string& name) {
  std::replace(header.begin(), header.end(), '"', '\'');
  header.erase(std::remove(header.begin(), header.end(), ' '), header.end());
  const size_t at = header.find("'" + key + "':");
  if (at == header.npos) throw BadNpy(name, "has no '" + key + "' in its header");
  return header.substr(at + key.size() + 3);
}

Shape ParseNpyShape(const std::string& text, const std::string& name) {
  const size_t end = text.find(')');
  if (!StartsWith(text, "(") || end == text.npos) throw BadNpy(name, "has a damaged shape");
  std::vector<std::string> parts = Split(std::string_view(text).substr(1, end - 1), ',');
  if (parts.back().empty()) parts.pop_back();
  Shape shape;
  for (std::string& part : parts) {
    if (EndsWith(part, "L")) part.pop_back();  // Python 2
    const auto size = ParseInteger(part);
    if (!size || *size < 0) throw BadNpy(name, "has a damaged shape");
    shape.push_back(*size);
  }
  return shape;
}

void SwapBytes(Array& array) {
  const DType& dtype = DTypeOf(array.dtype);
  const size_t width = dtype.numpy_kind == 'c' ? dtype.size / 2 : dtype.size;
  for (auto at = array.bytes.begin(); at != array.bytes.end(); at += width) std::reverse(at, at + width);
}

void MakeRowMajor(Array& array) {
  const size_t size = DTypeOf(array.dtype).size;
  const size_t count = array.bytes.size() / size;
  std::vector<char> reordered(array.bytes.size());
  for (size_t from = 0; from < count; ++from) {
    size_t to = 0, rest = from;
    for (int64_t extent : array.shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::memcpy(&reordered[to * size], &array.bytes[from * size], size);
  }
  array.bytes = std::move(reordered);
}

}  // namespace

Array ReadNpy(std::istream& stream, const std::string& name) {
  const std::string header = ReadNpyHeader(stream, name);
  const std::string described = AfterKey(header, "descr", name);
  const std::string type = StartsWith(described, "'") ? Split(described, '\'')[1] : "";
  const DType* dtype = nullptr;
  if (type.size() >= 3 && Contains("<>|=", type.substr(0, 1))) {
    dtype = FindDType(type[1], ParseInteger(type.substr(2)).value_or(0));
  }
  if (!dtype) {
    throw BadInput(name + " holds " + (type.empty() ? "records" : "the type '" + type.substr(0, 16) + "'") +
                       ", which a model cannot take.",
                   "Convert it with astype() to one of: " + DTypeNames() + ".");
  }
  const std::string order = AfterKey(header, "fortran_order", name);
  if (!StartsWith(order, "True") && !StartsWith(order, "False")) throw BadNpy(name, "has a damaged header");

  Array array{dtype->code, ParseNpyShape(AfterKey(header, "shape", name), name), {}};
  array.bytes = ReadExactly(stream, CheckedBytes(array.shape, dtype->size), name);
  if (stream.peek() != std::istream::traits_type::eof()) {
    throw BadNpy(name, "goes on after its array, as when several are saved to one file");
  }
  if (type[0] == '>') SwapBytes(array);
  if (StartsWith(order, "True")) MakeRowMajor(array);
  return array;
}

Array ReadNpyFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw BadInput("Cannot read " + path + ": " + std::strerror(errno) + ".", "Check the path.");
  return ReadNpy(file, path);
}

std::string NpyHeader(const torchrun_value& tensor) {
  const DType& dtype = DTypeOf(tensor.dtype);
  std::string dict = Format("{'descr': '%c%c%d', 'fortran_order': False, 'shape': (", dtype.size == 1 ? '|' : '<',
                            dtype.numpy_kind, dtype.size);
  for (int64_t size : ShapeOf(tensor)) dict += std::to_string(size) + ",";
  dict += "), }";
  const size_t used = kNpyMagic.size() + 4 + dict.size() + 1;
  dict += std::string((64 - used % 64) % 64, ' ') + "\n";
  const char version_and_size[] = {1, 0, static_cast<char>(dict.size() & 255), static_cast<char>(dict.size() >> 8)};
  return std::string(kNpyMagic) + std::string(version_and_size, 4) + dict;
}

}  // namespace torchrun
