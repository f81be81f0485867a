#include "common/settings.h"

#include <sched.h>

#include <algorithm>
#include <cinttypes>
#include <cstdlib>
#include <set>

#include "common/error.h"
#include "common/host.h"
#include "common/text.h"

namespace torchrun {
namespace {

constexpr int kMaxThreads = 1024;
constexpr int64_t kMaxCalls = 100'000'000;
constexpr double kMaxSeconds = 86400;

constexpr char kConfig[] = "config=";

bool NamesConfig(const std::string& option) { return StartsWith(option, kConfig); }

struct Option {
  std::string name, value;

  Error Refused(const std::string& wanted) const {
    return BadInput("--" + name + " cannot be '" + value + "'.", "Give " + wanted + ".");
  }

  int64_t Integer(int64_t least, int64_t most) const {
    const auto number = ParseInteger(value);
    if (!number || *number < least || *number > most) {
      throw Refused(Format("a whole number from %" PRId64 " to %" PRId64, least, most));
    }
    return *number;
  }

  double Seconds() const {
    const auto seconds = ParseReal(value);
    if (!seconds || *seconds <= 0 || *seconds > kMaxSeconds) throw Refused("seconds, above 0 and up to 86400");
    return *seconds;
  }

  const std::string& OneOf(const std::vector<std::string>& choices) const {
    if (!std::count(choices.begin(), choices.end(), value)) throw Refused("one of: " + Join(choices, ", "));
    return value;
  }

  std::vector<int> Cpus() const {
    const auto cpus = ParseCpuList(value);
    if (!cpus) throw Refused("CPU numbers and ranges, such as 0-3,8");
    return *cpus;
  }
};

}  // namespace

void Settings::Set(const std::string& text) {
  const size_t equals = text.find('=');
  const Option option{text.substr(0, equals), equals == text.npos ? "" : text.substr(equals + 1)};
  const std::string& name = option.name;
  // clang-format off
  if (name == "model") model = option.value;
  else if (name == "script") script = option.value;
  else if (name == "operator") operator_name = option.value;
  else if (name == "weight") weights.push_back(option.value);
  else if (name == "device") device = option.value == "cpu" ? "" : option.value;
  else if (name == "onednn") onednn = option.OneOf({"on", "off"}) == "on";
  else if (name == "method") method = option.value;
  else if (name == "input") inputs.push_back(option.value);
  else if (name == "load-library") libraries.push_back(option.value);
  else if (name == "seed") seed = option.Integer(0, INT64_MAX);
  else if (name == "optimize") optimize = option.OneOf({"none", "auto"});
  else if (name == "precision") precision = option.OneOf({"fp32", "fp16", "bf16", "int8"});
  else if (name == "rewrites") rewrites = Split(option.value, ',');
  else if (name == "threads") threads = option.Integer(1, kMaxThreads);
  else if (name == "streams") streams = option.Integer(1, kMaxThreads);
  else if (name == "cpus") cpus = option.Cpus();
  else if (name == "numa-node") numa_node = option.Integer(0, 1023);
  else if (name == "huge-pages") huge_pages = true;
  else if (name == "warmup") warmup = option.Integer(0, kMaxCalls);
  else if (name == "iterations") iterations = option.Integer(1, kMaxCalls);
  else if (name == "duration") duration = option.Seconds();
  else if (name == "gemm") gemm = option.Integer(1, 65536);
  else if (name == "trace") trace = true;
  else throw BadInput("This SDK's runner has no option '" + name + "'.", "Check it, or make the SDK again with a newer torchpkg.");
  // clang-format on
}

void Settings::SetAll(const std::vector<std::string>& options) {
  for (const std::string& option : options) {
    if (NamesConfig(option)) tuned = ReadTuned(option.substr(sizeof kConfig - 1));
  }
  if (std::any_of(options.begin(), options.end(), NamesConfig)) {
    try {
      for (const std::string& option : tuned->OptionsBeside(options)) Set(option);
    } catch (const Error& error) {
      throw Error(error.status(), "In " + tuned->path + ": " + error.what());
    }
  }
  for (const std::string& option : options) {
    if (!NamesConfig(option)) Set(option);
  }
  if (!model.empty() + !script.empty() + !operator_name.empty() > 1)
    throw BadInput("A model file, --script and --operator each say what to run.", "Give one.");
  if (!weights.empty() && script.empty()) throw BadInput("--weight is for --script.", "Leave it out.");
  if (!device.empty() && (precision != "fp32" || !rewrites.empty()))
    throw BadInput("--precision and --rewrites use the CPU's kernels, and --device does not.", "Leave one out.");
  if (iterations && duration) throw BadInput("--iterations and --duration both say how long to measure.", "Give one.");
  if (optimize == "none" && (precision != "fp32" || !rewrites.empty())) {
    throw BadInput("--precision and --rewrites change the model, which --optimize none forbids.", "Leave one out.");
  }
  if (threads.value_or(1) * streams > 4 * kMaxThreads) {
    throw BadInput(Format("--threads times --streams is more than %d.", 4 * kMaxThreads), "Lower one of them.");
  }
}

int Settings::ThreadCount() const {
  if (threads) return *threads;
  const char* variable = std::getenv("OMP_NUM_THREADS");
  const int64_t asked = variable ? ParseInteger(variable).value_or(0) : 0;
  if (asked >= 1 && asked <= kMaxThreads) return static_cast<int>(asked);
  return std::max(1, UsableCores() / streams);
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
