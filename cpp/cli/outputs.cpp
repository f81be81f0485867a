#include "cli/outputs.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <filesystem>
#include <map>
#include <tuple>

#include "base/error.h"
#include "base/npy.h"
#include "base/text.h"
#include "session/answers/comparison.h"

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

// The output_N.npy that a folder holds, by N.
std::map<size_t, std::string> OutputFilesIn(const std::string& folder) {
  std::map<size_t, std::string> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const std::string stem = entry->path().stem();
    const auto index = ParseInteger(stem.substr(stem.find('_') + 1));
    if (index && entry->path() == OutputFile(folder, *index)) files[*index] = entry->path();
  }
  return files;
}

// All that may be a file's name in an --input: FILE or FILE:TYPE, or JSON of those, with or without NAME= in front.
void AddFilesOfInput(const std::string& spec, std::vector<std::string>& files) {
  for (const std::string& value : {spec, spec.substr(spec.find('=') + 1)}) {
    const auto add = [&](const std::string& leaf) {
      files.insert(files.end(), {leaf, leaf.substr(0, leaf.rfind(':'))});
    };
    const auto add_strings = [&](int, Json::parse_event_t event, Json& parsed) {
      if (event == Json::parse_event_t::value && parsed.is_string()) add(parsed.get<std::string>());
      return event != Json::parse_event_t::value;
    };
    add(value);
    std::ignore = Json::parse(value, add_strings, /*allow_exceptions=*/false);
  }
}

std::vector<std::string> FilesRead(const Settings& settings) {
  std::vector<std::string> files = {settings.model, settings.script, settings.config.value_or(""),
                                    settings.baseline.value_or("")};
  files.insert(files.end(), settings.libraries.begin(), settings.libraries.end());
  for (const std::string& spec : settings.inputs) AddFilesOfInput(spec, files);
  for (const std::string& path : settings.expect) {
    files.push_back(path);
    for (const auto& [index, file] : OutputFilesIn(path)) files.push_back(file);
  }
  return files;
}

// A data set is every array below its folder, but for hidden ones.
bool IsSampleOf(const std::string& dataset, const std::string& file) {
  std::error_code ignored;
  const fs::path inside = fs::relative(fs::absolute(file, ignored), dataset, ignored);
  return (inside.extension() == ".npy" || inside.extension() == ".npz") &&
         std::none_of(inside.begin(), inside.end(), [](const fs::path& part) { return part.native()[0] == '.'; });
}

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
  Json result = {{"passed", comparison.agrees() && !comparison.has_only_nans()}};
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

void CheckOutputsSpareInputs(const Settings& settings) {
  std::vector<std::pair<std::string, std::string>> written;  // an option, and a file that it writes
  if (settings.trace) written.emplace_back("--trace", *settings.trace);
  if (!settings.output.empty()) {
    written.emplace_back("--output", OutputFile(settings.output, 0));
    for (const auto& [index, file] : OutputFilesIn(settings.output)) written.emplace_back("--output", file);
  }
  if (written.empty()) return;
  const std::vector<std::string> inputs = FilesRead(settings);
  std::error_code ignored;
  for (const auto& [option, file] : written) {
    const std::string next_step = "Give " + option + " another place.";
    for (const std::string& input : inputs) {
      if (fs::is_regular_file(file, ignored) && fs::equivalent(file, input, ignored))
        throw BadInput(option + " would overwrite " + input + ", which is one of the inputs.", next_step);
    }
    if (settings.dataset && IsSampleOf(*settings.dataset, file))
      throw BadInput(option + " would write " + file + " among the samples of the data set.", next_step);
  }
}

void SaveOutputs(const std::vector<Output>& outputs, const std::string& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw BadInput("Cannot make the folder " + folder + ": " + error.message() + ".", "Give --output another one.");
  const std::vector<Output> tensors = AsTensors(outputs);
  // Files of another model would pass for this one's.
  if (const auto earlier = OutputFilesIn(folder); earlier.lower_bound(tensors.size()) != earlier.end()) {
    throw BadInput(folder + " holds more outputs than this model has.", "Give --output an empty folder.");
  }
  for (size_t i = 0; i < tensors.size(); ++i) {
    const torchrun_value& tensor = tensors[i].value;
    WriteFile(OutputFile(folder, i), {NpyHeader(tensor), {static_cast<const char*>(tensor.data), DataBytes(tensor)}});
  }
}

Json CompareOutputs(const std::vector<Output>& outputs, const Settings& settings) {
  const Tolerance tolerance = ToleranceOfExpect(settings.rtol, settings.atol);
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
  bool passed = !files.empty();
  if (!passed)
    results.push_back({{"name", "output"}, {"passed", false}, {"detail", "it has no tensor or number to compare"}});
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
