#include "base/tuned.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/error.h"
#include "base/json_file.h"
#include "base/options.h"
#include "base/text.h"

namespace torchrun {
namespace {

using Fields = std::map<std::string, std::string>;

constexpr int kTunedFormat = 1;
constexpr size_t kMostTunedMib = 1;
constexpr char kTuneAgain[] = "Correct it, or write it again with `torchpkg tune`.";

// JSON has one kind of number, so a tool that rewrites a file may turn 1 into 1.0.
bool IsWholeNumber(const Json& value) {
  return value.is_number() && std::abs(value.get<double>()) < 1e15 && value == std::floor(value.get<double>());
}

void CheckTunedFormat(const Json& document, const std::string& path) {
  constexpr char kWriteOne[] = "A tuned configuration has \"format\": 1. Correct it, or run `torchpkg tune` again.";
  if (!document.contains("format")) throw BadInput(path + " lacks 'format'.", kWriteOne);
  const Json& format = document["format"];
  const std::string found = path + " has format " + Dump(format).substr(0, 40);
  if (!IsWholeNumber(format) || format < 1) throw BadInput(found + ", which is not a whole number from 1.", kWriteOne);
  if (format > kTunedFormat)
    throw BadInput(found + ", and this SDK's runner reads format 1.", "Make the SDK again with a newer torchpkg.");
}

std::string FieldText(const Json& value) {
  if (IsWholeNumber(value)) return std::to_string(value.get<int64_t>());
  if (!value.is_array()) return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : Dump(value);
  std::vector<std::string> items;
  for (const Json& item : value) items.push_back(FieldText(item));
  return Join(items, ",");
}

Fields FieldsOf(const Json& document, const char* key, const std::string& path) {
  const Json object = document.value(key, Json::object());
  if (!object.is_object()) throw BadInput(path + ": '" + key + "' is not an object.", kTuneAgain);
  Fields fields;
  for (const auto& [name, value] : object.items()) fields[name] = FieldText(value);
  return fields;
}

std::string Differences(const Fields& tuned, const Json& here) {
  std::vector<std::string> differences;
  for (const auto& [name, value] : tuned) {
    if (here.contains(name) && FieldText(here[name]) != value)
      differences.push_back(name + " was '" + value + "' and is '" + FieldText(here[name]) + "'");
  }
  return Join(differences, "; ");
}

}  // namespace

bool IsTuningVariable(const std::string& name) {
  const auto prefixes = {"OMP_",      "GOMP_",         "KMP_",      "DNNL_",    "ONEDNN_", "MKL_",
                         "OPENBLAS_", "BLIS_",         "KML_BLAS_", "BLAS_",    "THP_",    "LRU_CACHE_",
                         "IDEEP_",    "TORCH_MKLDNN_", "ATEN_",     "MIMALLOC_"};
  return std::any_of(prefixes.begin(), prefixes.end(), [&](const char* prefix) { return StartsWith(name, prefix); });
}

Tuned ReadTuned(const std::string& path) {
  const Json document = ReadJsonFile(path, "configuration", kMostTunedMib, kTuneAgain);
  if (!document.is_object()) throw BadInput(path + " is not a tuned configuration: it is no JSON object.", kTuneAgain);
  CheckTunedFormat(document, path);
  if (!document.contains("options"))
    throw BadInput(path + " is not a tuned configuration: it lacks 'options'.", kTuneAgain);
  Tuned tuned{path, FieldsOf(document, "options", path), FieldsOf(document, "environment", path),
              FieldsOf(document, "cpu", path), FieldsOf(document, "sdk", path)};
  std::vector<std::string> tunable;
  for (const Option& option : Options()) {
    if (option.is_tunable) tunable.emplace_back(option.name);
  }
  for (const auto& [name, value] : tuned.options) {
    if (!std::count(tunable.begin(), tunable.end(), name))
      throw BadInput(path + " sets '" + name + "'.", "A configuration can set: " + Join(tunable, ", ") + ".");
    if (!FindOption(name)->value && value != "true" && value != "false")
      throw BadInput(path + " sets " + name + " to '" + value + "'.", "Write true or false.");
  }
  for (const auto& [name, value] : tuned.environment) {
    // OMP_TOOL_LIBRARIES is one that names code to load.
    if (!IsTuningVariable(name) || Contains(name, "=") || Contains(name, "LIBRAR") || Contains(value, "/"))
      throw BadInput(path + " sets " + name + ", which is not a setting for speed.", "Remove it from the file.");
  }
  return tuned;
}

std::vector<std::string> Tuned::OptionsBeside(const std::vector<std::string>& given) const {
  const auto has = [&](const char* start) {
    return std::any_of(given.begin(), given.end(), [&](const std::string& each) { return StartsWith(each, start); });
  };
  const bool plain = has("optimize=none") || (has("device=") && !has("device=cpu"));
  std::vector<std::string> kept;
  for (const auto& [name, value] : options) {
    const bool contradicted = name == "optimize"    ? has("rewrites=") || has("precision=")
                              : name == "keep-fp32" ? plain || has("precision=fp32")
                                                    : plain && (name == "rewrites" || name == "precision");
    if (!contradicted && !value.empty()) kept.push_back(name + "=" + value);
  }
  return kept;
}

std::vector<Warning> Tuned::WarningsFor(const Json& report) const {
  std::vector<Warning> warnings;
  const auto warn = [&](const char* code, const char* what, const std::string& differences) {
    if (!differences.empty())
      warnings.push_back({code, path + " was tuned on another " + what + ": " + differences + ". Tune it again here."});
  };
  warn("config_cpu", "CPU", Differences(cpu, report.at("cpu")));
  warn("config_sdk", "SDK", Differences(sdk, report.at("sdk")));
  for (const auto& [name, value] : environment) {
    const char* actual = std::getenv(name.c_str());
    if (value != (actual ? actual : ""))
      warnings.push_back({"config_environment", "Set " + name + "=" + value + " before the process starts."});
  }
  return warnings;
}

}  // namespace torchrun
