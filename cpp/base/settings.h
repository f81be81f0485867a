// The values of the runner's options. Every front passes "name=value" strings, which are checked here alone.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/tuned.h"

namespace torchrun {

struct Option;

constexpr int kMaxThreads = 1024;

struct Settings {
  // What to run: a saved model, TorchScript source with random weights, or one operator.
  std::string model, script, operator_name;
  std::string carried_by;  // the plan that `model` was taken from
  std::vector<std::string> weights;
  std::string method = "forward";
  std::optional<std::string> mode;  // when absent, a file that trains is refused
  std::vector<std::string> inputs;
  std::vector<std::string> libraries;
  int64_t seed = 0;
  std::string device;  // a backend of the SDK; empty for the CPU

  std::string optimize = "auto";
  std::string precision = "fp32";
  bool names_precision = false;       // or else a plan may have any, and half-precision weights stay so
  std::vector<std::string> rewrites;  // when not empty, the only ones to use
  std::vector<std::string> keep_fp32;
  bool onednn = true;
  bool donates = false;

  std::optional<int> threads;
  int streams = 1;
  std::vector<int> cpus;
  std::optional<int> numa_node;
  bool huge_pages = false, is_placed = false;

  std::optional<int64_t> warmup;  // when absent, until the times are stable
  std::optional<int64_t> iterations;
  std::optional<double> duration;
  std::optional<int64_t> generate, prompt_tokens;
  int64_t gemm = 0;
  std::optional<std::string> trace;

  std::optional<std::string> dataset, metric;
  std::vector<std::string> class_axes;  // numbers, or "none"
  std::optional<double> at_least, at_most;
  std::optional<std::string> reference;  // the model that a plan was made from
  std::optional<std::string> first_of;   // a data set, whose first sample is the input where `inputs` is empty

  // For saving a plan.
  std::string plan;
  std::vector<std::string> features;  // of the CPU that it is laid out for; when empty, this one's
  bool standalone = false;
  std::optional<std::string> calibrate;  // a data set

  std::optional<std::string> config;
  std::optional<Tuned> tuned;

  // Those of torchrun-cpp alone.
  bool help = false, json = false, bench = false, profile = false, self_test = false, list_operators = false;
  std::string sdk, output;
  std::vector<std::string> expect;
  std::optional<double> rtol, atol, max_regression;
  std::optional<std::string> baseline, host;
  std::optional<int> serve;   // the socket on which torchpkg.Runner drives this process
  bool serves_stdio = false;  // the same over ssh, which gives pipes

  bool HasModel() const { return !model.empty() || !script.empty() || !operator_name.empty(); }
  // As asked, else all that the process may use.
  std::vector<int> Cpus() const;
  // Threads for each stream: as asked, else OMP_NUM_THREADS, else a share of the fast cores.
  int ThreadCount() const;

  void Set(const Option& option, const std::string& value);
  // The library's options. Those of a "config" come first, so that the others override them.
  void SetAll(const std::vector<std::string>& options);
  // These, with the options of a request to a model that is open.
  Settings ForRequest(const std::vector<std::string>& options) const;
};

// "0-3,8" gives 0, 1, 2, 3, 8.
std::optional<std::vector<int>> ParseCpuList(const std::string& text);

}  // namespace torchrun
