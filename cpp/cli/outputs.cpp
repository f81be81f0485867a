#include "cli/outputs.h"

#include <unistd.h>

#include <cerrno>
#include <cinttypes>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "common/comparison.h"
#include "common/error.h"
#include "common/npy.h"
#include "common/text.h"

namespace torchrun {
namespace {

namespace fs = std::filesystem;

constexpr size_t kValuesShown = 16;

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
    if (const auto tensor = AsTensor(output.value)) tensors.push_back({output.name, *tensor});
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

Json Compare(const torchrun_value& actual, const torchrun_value& expected, const Tolerance& tolerance) {
  Comparison comparison(tolerance);
  comparison.Add(actual, expected);
  Json result = {{"passed", comparison.agrees()}};
  if (comparison.has_same_shapes())
    result["max_abs_error"] = comparison.has_same_non_finite() ? comparison.max_abs() : INFINITY;
  result["detail"] = comparison.Detail();
  return result;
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

Json CompareOutputs(const std::vector<Output>& outputs, const Settings& settings) {
  const Tolerance tolerance{settings.rtol || settings.atol ? 0 : kUsualShare, settings.rtol.value_or(1e-4),
                            settings.atol.value_or(1e-5)};
  std::vector<std::string> files;
  std::error_code ignored;
  for (const std::string& path : settings.expect) {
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
    result.update(Compare(tensors[i].value, expected.View(), tolerance));
    passed &= result["passed"].get<bool>();
    results.push_back(result);
  }
  return {{"passed", passed},
          {"share", tolerance.share},
          {"rtol", tolerance.rtol},
          {"atol", tolerance.atol},
          {"outputs", results}};
}

}  // namespace torchrun
