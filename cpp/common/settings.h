// The runner's options. Both fronts pass "name=value" strings, which are checked here alone.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/tuned.h"

namespace torchrun {

struct Settings {
  // What to run: a saved model, TorchScript source with random weights, or one operator.
  std::string model, script, operator_name;
  std::vector<std::string> weights;
  std::string method = "forward";
  std::vector<std::string> inputs;
  std::vector<std::string> libraries;
  int64_t seed = 0;
  std::string device;  // a backend of the SDK; empty for the CPU

  std::string optimize = "auto";
  std::string precision = "fp32";
  std::vector<std::string> rewrites;  // when not empty, the only ones to use
  bool onednn = true;

  std::optional<int> threads;
  int streams = 1;
  std::vector<int> cpus;
  std::optional<int> numa_node;
  bool huge_pages = false;

  std::optional<int64_t> warmup;  // when absent, until the times are stable
  std::optional<int64_t> iterations;
  std::optional<double> duration;
  int64_t gemm = 0;
  bool trace = false;

  std::optional<Tuned> tuned;

  bool HasModel() const { return !model.empty() || !script.empty() || !operator_name.empty(); }
  // The options of a "config" come first, so that the others override them.
  void SetAll(const std::vector<std::string>& options);

  // Threads for each stream: as asked, else OMP_NUM_THREADS, else a share of the usable cores.
  int ThreadCount() const;

  void Set(const std::string& option);
};

// "0-3,8" gives 0, 1, 2, 3, 8.
std::optional<std::vector<int>> ParseCpuList(const std::string& text);

}  // namespace torchrun
