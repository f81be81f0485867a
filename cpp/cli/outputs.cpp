#include "cli/outputs.h"

#include <unistd.h>

#include <cerrno>
#include <cinttypes>
#include <cmath>
#include <complex>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "common/error.h"
#include "common/npy.h"
#include "common/text.h"

namespace torchrun {
namespace {

namespace fs = std::filesystem;
using Number = std::complex<double>;

constexpr size_t kValuesShown = 16;

double HalfToDouble(uint16_t bits) {
  const int exponent = (bits >> 10) & 31, fraction = bits & 1023;
  const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                      : exponent     ? std::ldexp(fraction + 1024, exponent - 25)
                                     : std::ldexp(fraction, -24);
  return bits >> 15 ? -size : size;
}

template <typename T>
T Stored(const torchrun_value& tensor, size_t index) {
  return static_cast<const T*>(tensor.data)[index];
}

Number ElementOf(const torchrun_value& tensor, size_t index) {
  // clang-format off
  switch (tensor.dtype) {
    case TORCHRUN_FLOAT32: return Stored<float>(tensor, index);
    case TORCHRUN_FLOAT64: return Stored<double>(tensor, index);
    case TORCHRUN_FLOAT16: return HalfToDouble(Stored<uint16_t>(tensor, index));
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

Json ScalarJson(const torchrun_value& value) {
  if (value.kind == TORCHRUN_STRING) return std::string(static_cast<const char*>(value.data), value.count);
  if (value.kind == TORCHRUN_BOOLEAN) return value.integer != 0;
  if (value.kind == TORCHRUN_INTEGER) return value.integer;
  return value.kind == TORCHRUN_REAL ? Json(value.real) : Json();
}

void CollectLeaves(const torchrun_value*& next, const std::string& name, std::vector<Output>& leaves) {
  const torchrun_value& value = *next++;
  if (value.kind < TORCHRUN_TUPLE) return leaves.push_back({name, value});
  for (int64_t i = 0; i < value.count; ++i) {
    const Json key = value.kind == TORCHRUN_DICT ? ScalarJson(*next++) : Json(i);
    CollectLeaves(next, name + "[" + Dump(key) + "]", leaves);
  }
}

// Numbers become tensors of no dimensions, which point into `outputs`.
std::vector<Output> AsTensors(const std::vector<Output>& outputs) {
  std::vector<Output> tensors;
  for (const Output& output : outputs) {
    const torchrun_value& value = output.value;
    const auto add_scalar = [&](torchrun_dtype dtype, const void* data) {
      tensors.push_back({output.name, {TORCHRUN_TENSOR, dtype, 0, nullptr, const_cast<void*>(data), 0, 0}});
    };
    if (value.kind == TORCHRUN_TENSOR) tensors.push_back(output);
    if (value.kind == TORCHRUN_REAL) add_scalar(TORCHRUN_FLOAT64, &value.real);
    if (value.kind == TORCHRUN_INTEGER) add_scalar(TORCHRUN_INT64, &value.integer);
    if (value.kind == TORCHRUN_BOOLEAN) add_scalar(TORCHRUN_BOOL, &value.integer);
  }
  return tensors;
}

std::string OutputFile(const std::string& folder, size_t index) { return folder + Format("/output_%zu.npy", index); }

Json SummariseTensor(const torchrun_value& tensor) {
  const bool is_complex = DTypeOf(tensor.dtype).numpy_kind == 'c';
  const size_t count = ElementCount(tensor);
  double least = INFINITY, most = -INFINITY, sum = 0;
  size_t finite = 0, argmax = 0;
  Json values = Json::array();
  for (size_t i = 0; i < count; ++i) {
    const Number element = ElementOf(tensor, i);
    const double number = is_complex ? std::abs(element) : element.real();
    if (count <= kValuesShown) values.push_back(is_complex ? Json{element.real(), element.imag()} : Json(number));
    if (!std::isfinite(number)) continue;
    if (number > most) most = number, argmax = i;
    least = std::min(least, number);
    sum += number;
    ++finite;
  }
  Json summary = {{"shape", ShapeOf(tensor)}, {"dtype", DTypeOf(tensor.dtype).name}, {"not_finite", count - finite}};
  if (finite) summary.update({{"min", least}, {"mean", sum / finite}, {"max", most}, {"argmax", argmax}});
  if (count <= kValuesShown) summary["values"] = values;
  return summary;
}

// As numpy.allclose, with NaN equal to NaN. Whole numbers must be equal.
Json Compare(const torchrun_value& actual, const torchrun_value& expected, const CommandLine& line) {
  if (ShapeOf(actual) != ShapeOf(expected)) {
    return {{"passed", false},
            {"detail", "has shape " + ShapeText(ShapeOf(actual)) + ", not " + ShapeText(ShapeOf(expected))}};
  }
  const bool exact = !Contains("fc", std::string(1, DTypeOf(actual.dtype).numpy_kind));
  const size_t count = ElementCount(actual);
  size_t wrong = 0;
  double worst = 0;
  for (size_t i = 0; i < count; ++i) {
    const Number a = ElementOf(actual, i), e = ElementOf(expected, i);
    if (a == e || (std::isnan(std::abs(a)) && std::isnan(std::abs(e)))) continue;
    const double error = std::abs(a - e);
    worst = std::max(worst, std::isnan(error) ? INFINITY : error);
    wrong += exact || !std::isfinite(error) || error > line.atol + line.rtol * std::abs(e);
  }
  return {{"passed", wrong == 0},
          {"max_abs_error", worst},
          {"detail", Format("%zu of %zu elements differ; the largest error is %.3g", wrong, count, worst)}};
}

}  // namespace

std::vector<Output> Leaves(const torchrun_result& result) {
  std::vector<Output> leaves;
  const torchrun_value* next = result.values;
  CollectLeaves(next, "output", leaves);
  return leaves;
}

Json SummariseOutputs(const std::vector<Output>& outputs) {
  Json summaries = Json::array();
  for (const auto& [name, value] : outputs) {
    Json summary = {{"name", name}};
    summary.update(value.kind == TORCHRUN_TENSOR ? SummariseTensor(value) : Json{{"value", ScalarJson(value)}});
    summaries.push_back(summary);
  }
  return summaries;
}

void WriteFile(const std::string& path, const std::vector<std::string_view>& parts) {
  const std::string unfinished = path + Format(".part%d", getpid());
  std::ofstream file(unfinished, std::ios::binary);
  for (std::string_view part : parts) file.write(part.data(), part.size());
  file.close();
  if (!file || std::rename(unfinished.c_str(), path.c_str()) != 0) {
    const std::string cause = std::strerror(errno);
    std::remove(unfinished.c_str());
    throw Failed("Cannot write " + path + ": " + cause + ".", "Check the folder and its free space.");
  }
}

void SaveOutputs(const std::vector<Output>& outputs, const std::string& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw BadInput("Cannot make the folder " + folder + ": " + error.message() + ".", "Give --output another one.");
  const std::vector<Output> tensors = AsTensors(outputs);
  // Files of another model would pass for this one's.
  if (fs::exists(OutputFile(folder, tensors.size()), error)) {
    throw BadInput(folder + " holds more outputs than this model has.", "Give --output an empty folder.");
  }
  for (size_t i = 0; i < tensors.size(); ++i) {
    const torchrun_value& tensor = tensors[i].value;
    WriteFile(OutputFile(folder, i), {NpyHeader(tensor), {static_cast<const char*>(tensor.data), DataBytes(tensor)}});
  }
}

Json CompareOutputs(const std::vector<Output>& outputs, const CommandLine& line) {
  std::vector<std::string> files;
  std::error_code ignored;
  for (const std::string& path : line.expect) {
    if (!fs::is_directory(path, ignored)) files.push_back(path);
    for (size_t i = 0; fs::exists(OutputFile(path, i), ignored); ++i) files.push_back(OutputFile(path, i));
  }
  const std::vector<Output> tensors = AsTensors(outputs);
  if (files.size() != tensors.size()) {
    throw BadInput(Format("The model has %zu outputs, and --expect gives %zu.", tensors.size(), files.size()),
                   "Give one .npy file for each, or a folder with output_0.npy and so on.");
  }
  Json results = Json::array();
  bool passed = true;
  for (size_t i = 0; i < files.size(); ++i) {
    Array expected = ReadNpyFile(files[i]);
    Json result = {{"name", tensors[i].name}, {"file", files[i]}};
    result.update(Compare(tensors[i].value, expected.View(), line));
    passed &= result["passed"].get<bool>();
    results.push_back(result);
  }
  return {{"passed", passed}, {"rtol", line.rtol}, {"atol", line.atol}, {"outputs", results}};
}

}  // namespace torchrun
