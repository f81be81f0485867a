#include "base/settings.h"

#include <sched.h>

#include <algorithm>
#include <cinttypes>
#include <cstdlib>
#include <set>

#include "base/error.h"
#include "base/machine/cores.h"
#include "base/options.h"
#include "base/text.h"

namespace torchrun {
namespace {

// Reads a value into a field of each type.
struct OptionReader {
  const Option& option;
  const std::string& value;

  Error Refused(const std::string& wanted) const {
    return BadInput(Format("--%s cannot be '%s'.", option.name, value.c_str()), "Give " + wanted + ".",
                    code::kBadOption);
  }

  void Read(int64_t& field) const {
    const auto [least, most] = option.range;
    const auto number = ParseInteger(value);
    if (!number || *number < least || *number > most)
      throw Refused(Format("a whole number from %" PRId64 " to %" PRId64, least, most));
    field = *number;
  }

  void Read(int& field) const {
    int64_t wide;
    Read(wide);
    field = static_cast<int>(wide);
  }

  void Read(double& field) const {
    const bool is_time = option.value == std::string("SECONDS");
    const bool has_sign = option.value == std::string("PERCENT") && EndsWith(value, "%");
    const auto number = ParseReal(value.substr(0, value.size() - has_sign));
    if (!number || *number < 0 || (is_time && (*number == 0 || *number > option.range.most)))
      throw Refused(is_time ? Format("seconds, above 0 and up to %" PRId64, option.range.most)
                            : "a number such as 1e-3");
    field = *number;
  }

  void Read(std::string& field) const {
    const std::vector<std::string> choices = Split(option.value, '|');
    if (choices.size() > 1 && !std::count(choices.begin(), choices.end(), value))
      throw Refused("one of: " + Join(choices, ", "));
    field = value;
  }

  void Read(bool& field) const {
    std::string word = value;
    if (option.value) Read(word);
    field = word != "off" && word != "false" && word != "False" && word != "0";
  }

  void Read(std::vector<int>& field) const {
    const auto cpus = ParseCpuList(value);
    if (!cpus) throw Refused("CPU numbers and ranges, such as 0-3,8");
    field = *cpus;
  }

  void Read(std::vector<std::string>& field) const {
    option.IsCommaList() ? void(field = Split(value, ',')) : field.push_back(value);
  }

  template <typename T>
  void Read(std::optional<T>& field) const {
    Read(field.emplace());
  }
};

void SetFromText(Settings& settings, const std::string& text) {
  const size_t equals = text.find('=');
  const std::string name = text.substr(0, equals);
  const Option* option = FindOption(name);
  if (!option || option->scope == Scope::kCommand) {
    throw BadInput("This SDK's runner has no option '" + name + "'.",
                   "Check it, or make the SDK again with a newer torchpkg.", code::kUnknownOption);
  }
  settings.Set(*option, equals == text.npos ? "" : text.substr(equals + 1));
}

}  // namespace

void Settings::Set(const Option& option, const std::string& value) {
  std::visit([&](auto field) { OptionReader{option, value}.Read(this->*field); }, option.field);
  if (device == "cpu") device.clear();
  names_precision |= option.name == std::string_view("precision");
}

Settings Settings::ForRequest(const std::vector<std::string>& options) const {
  Settings changed = *this;
  changed.SetAll(options);
  // Libraries and weights are only ever added to, so naming them again asks for nothing.
  const auto unique = [](const std::vector<std::string>& list) { return std::set(list.begin(), list.end()); };
  if (unique(changed.libraries) == unique(libraries)) changed.libraries = libraries;
  if (unique(changed.weights) == unique(weights)) changed.weights = weights;
  for (const Option& option : Options()) {
    const bool is_fixed = option.scope == Scope::kModel || option.scope == Scope::kProcess;
    if (is_fixed && std::visit([&](auto field) { return changed.*field != this->*field; }, option.field)) {
      throw BadInput(Format("A request cannot change '%s' of a model that is open.", option.name),
                     "Give it when you open the model.", code::kBadOption);
    }
  }
  return changed;
}

void Settings::SetAll(const std::vector<std::string>& options) {
  Settings given;
  for (const std::string& option : options) SetFromText(given, option);
  if (given.config) {
    tuned = ReadTuned(*given.config);
    try {
      for (const std::string& option : tuned->OptionsBeside(options)) SetFromText(*this, option);
    } catch (const Error& error) {
      throw error.After("In " + tuned->path + ": ");
    }
  }
  for (const std::string& option : options) SetFromText(*this, option);
  if (!model.empty() + !script.empty() + !operator_name.empty() > 1)
    throw BadInput("A model file, --script and --operator each say what to run.", "Give one.");
  if (!weights.empty() && script.empty()) throw BadInput("--weight is for --script.", "Leave it out.");
  if (!device.empty() && (precision != "fp32" || !rewrites.empty()))
    throw BadInput("--precision and --rewrites use the CPU's kernels, and --device does not.", "Leave one out.");
  if (iterations && duration) throw BadInput("--iterations and --duration both say how long to measure.", "Give one.");
  if (optimize == "none" && (precision != "fp32" || !rewrites.empty())) {
    throw BadInput("--precision and --rewrites change the model, which --optimize none forbids.", "Leave one out.");
  }
  if (!keep_fp32.empty() && precision == "fp32")
    throw BadInput("--keep-fp32 spares layers a lower precision.", "Add --precision, or leave it out.");
  if (!dataset && (metric || at_least || at_most))
    throw BadInput("--metric, --at-least and --at-most judge a data set.", "Add --dataset.");
  if (reference && !dataset) throw BadInput("--reference is for a data set.", "Add --dataset.");
  if (!class_axes.empty() && metric != "top1" && metric != "kl")
    throw BadInput("--class-axis is for top1 and kl.", "Add --metric top1.");
  if (metric == "kl" ? at_least : at_most)
    throw BadInput("Lower is better for kl, and higher for the other metrics.",
                   "Give kl --at-most, and another --at-least.");
  if (prompt_tokens && !generate) throw BadInput("--prompt-tokens is for a decoder.", "Add --generate N.");
  if (generate && (warmup || streams > 1))
    throw BadInput("--generate measures one sequence, after one warm-up.", "Leave out --warmup and --streams.");
  for (const std::string& axis : class_axes) {
    if (axis != "none" && !ParseInteger(axis))
      throw BadInput("--class-axis cannot be '" + axis + "'.", "Give an axis, such as 1 or -1, or none.",
                     code::kBadOption);
  }
  if (at_least > 1) throw BadInput("No metric is above 1.", "Give --at-least a share, such as 0.99.", code::kBadOption);
  if (threads.value_or(1) * streams > 4 * kMaxThreads) {
    throw BadInput(Format("--threads times --streams is more than %d.", 4 * kMaxThreads), "Lower one of them.");
  }
}

std::vector<int> Settings::Cpus() const { return cpus.empty() ? AllowedCpus() : cpus; }

int Settings::ThreadCount() const {
  if (threads) return *threads;
  const char* variable = std::getenv("OMP_NUM_THREADS");
  const int64_t asked = variable ? ParseInteger(variable).value_or(0) : 0;
  if (asked >= 1 && asked <= kMaxThreads) return static_cast<int>(asked);
  return std::max(1, CountCores(FastCpus(Cpus())) / streams);
}

std::optional<std::vector<int>> ParseCpuList(const std::string& text) {
  std::set<int> cpus;
  for (const std::string& part : Split(text, ',')) {
    const std::vector<std::string> ends = Split(Trim(part), '-');
    const auto first = ParseInteger(ends.front()), last = ParseInteger(ends.back());
    if (ends.size() > 2 || !first || !last || *first > *last || *last >= CPU_SETSIZE) return std::nullopt;
    for (int64_t cpu = *first; cpu <= *last; ++cpu) cpus.insert(static_cast<int>(cpu));
  }
  return std::vector<int>(cpus.begin(), cpus.end());
}

}  // namespace torchrun
