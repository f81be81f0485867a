#include "base/options.h"

#include "base/precisions.h"
#include "base/text.h"

namespace torchrun {
namespace {

struct Section {
  const char* title;
  std::vector<Option> options;
};

constexpr int64_t kMostCalls = 100'000'000;

Option Tunable(Option option) {
  option.is_tunable = true;
  return option;
}

// "a|b|c"
const char* PrecisionChoices() {
  static const std::string choices = [] {
    std::vector<std::string> names;
    for (const PrecisionFacts& each : kPrecisions) names.push_back(each.name);
    return Join(names, "|");
  }();
  return choices.c_str();
}

// clang-format off
const std::vector<Section>& Sections() {
  using S = Settings;
  constexpr Scope kCommand = Scope::kCommand, kProcess = Scope::kProcess, kModel = Scope::kModel, kCall = Scope::kCall,
                  kRequest = Scope::kRequest;
  static const std::vector<Section> sections = {
    {"", {
      {"model", "FILE", &S::model, kModel, nullptr, nullptr},
      {"placed", nullptr, &S::is_placed, kModel, nullptr, nullptr},
      {"donate", nullptr, &S::donates, kModel, "donate", nullptr},
      {"help", nullptr, &S::help, kCommand, nullptr, nullptr},
      {"serve", "SOCKET", &S::serve, kCommand, nullptr, nullptr, {0, INT32_MAX}},
      {"serve-stdio", nullptr, &S::serves_stdio, kCommand, nullptr, nullptr},
      {"first-of", "DIR", &S::first_of, kRequest, nullptr, nullptr},
      {"plan", "OUTPUT", &S::plan, kRequest, nullptr, nullptr},
      {"features", "A,B,...", &S::features, kRequest, nullptr, nullptr},
      {"calibrate", "DIR", &S::calibrate, kRequest, nullptr, nullptr},
      {"standalone", nullptr, &S::standalone, kRequest, nullptr, nullptr},
      {"sdk", "DIR", &S::sdk, kCommand, nullptr, "The SDK to use. Default: TORCHPKG_SDK, else the one last built."},
      {"host", "[USER@]BOARD", &S::host, kCommand, nullptr, "Run on that machine, through ssh."},
      {"device", "NAME", &S::device, kProcess, "device", "Run on this backend of the SDK. Default: cpu."},
      {"json", nullptr, &S::json, kCommand, nullptr, "Print one JSON document and nothing else."}}},
    {"In place of a model", {
      {"operator", "NAME", &S::operator_name, kModel, nullptr,
       "Call one operator, such as aten::mm, or one from --load-library."},
      {"script", "FILE", &S::script, kModel, nullptr, "TorchScript source with a `def forward(self, ...)`."},
      {"weight", "NAME=SHAPE", &S::weights, kModel, nullptr,
       "Give the script a random self.NAME, such as w=512x512. May be repeated."}}},
    {"Inputs and outputs", {
      {"input", "[NAME=]SPEC", &S::inputs, kRequest, "inputs",
       "One for each argument: 1x3x224x224, 1x128:int64, x.npy, x.npy:float32,\n"
       "a scalar, or JSON of those. Default: the model's own example."},
      {"seed", "N", &S::seed, kRequest, "seed", "For random inputs. Default: 0."},
      {"method", "NAME", &S::method, kCall, "method", "Default: forward."},
      {"mode", "eval|saved", &S::mode, kModel, "mode",
       "For a file saved in training mode: run it as after eval(), or as saved."},
      {"load-library", "FILE", &S::libraries, kModel, "libraries",
       "Load operators first: torchvision's, or your own. May be repeated."},
      {"output", "DIR", &S::output, kCommand, nullptr, "Write output_0.npy, output_1.npy, ..."},
      {"expect", "PATH", &S::expect, kCommand, nullptr,
       "Compare the outputs with .npy files, in order, or with a folder that\n--output wrote. Exit 1 if they differ."},
      {"rtol", "X", &S::rtol, kCommand, nullptr, "Hold --expect to numpy.allclose, with 1e-4 unless this is given."},
      {"atol", "X", &S::atol, kCommand, nullptr,
       "The same, with 1e-5. Without either, fp32's ordinary rounding passes too."},
      {"list-operators", nullptr, &S::list_operators, kCommand, nullptr,
       "Run nothing, and print the operators that the model's code names."}}},
    {"Measuring", {
      {"bench", nullptr, &S::bench, kCommand, nullptr, "Measure latency."},
      {"generate", "N", &S::generate, kRequest, nullptr,
       "Measure a decoder: the time to its first token, and the rate of N.", {2, 1'000'000}},
      {"prompt-tokens", "N", &S::prompt_tokens, kRequest, nullptr, "The length of its prompt. Default: 32.", {1, 1'000'000}},
      {"warmup", "N", &S::warmup, kRequest, "warmup", "Calls before measuring. Default: until the times are stable.",
       {0, kMostCalls}},
      {"iterations", "N", &S::iterations, kRequest, "iterations", "Calls to measure, for each stream.", {1, kMostCalls}},
      {"duration", "SECONDS", &S::duration, kRequest, "duration",
       "Time to measure for. Default: 2, and at least 10 calls.", {0, 86400}},
      Tunable({"streams", "N", &S::streams, kRequest, "streams", "Concurrent callers. Default: 1.", {1, kMaxThreads}}),
      {"profile", nullptr, &S::profile, kCommand, nullptr,
       "Print the kernel of each layer, and the time of each operator."},
      {"trace", "FILE", &S::trace, kRequest, nullptr, "Write the profile as a Chrome trace."},
      {"gemm", "N", &S::gemm, kRequest, nullptr, "Measure an N x N fp32 product on the SDK's BLAS.", {1, 65536}},
      {"self-test", nullptr, &S::self_test, kCommand, nullptr,
       "Check the SDK's answers, and the kernels that this CPU selects."}}},
    {"Gates", {
      {"baseline", "FILE", &S::baseline, kCommand, nullptr, "Compare the median with that of a saved --json report."},
      {"max-regression", "PERCENT", &S::max_regression, kCommand, nullptr,
       "Exit 1 unless it does the same work, and is surely no slower than this."},
      {"dataset", "DIR", &S::dataset, kRequest, nullptr,
       "Run each .npy or .npz sample, and compare with plain libtorch in fp32."},
      {"reference", "FILE", &S::reference, kModel, nullptr, "For a plan's --dataset: the model that it was made from."},
      {"metric", "similarity|cosine|top1|kl", &S::metric, kRequest, nullptr, "Default: similarity."},
      {"class-axis", "AXIS,...", &S::class_axes, kRequest, nullptr,
       "For top1 and kl: each output's axis of classes, or none, as in -1,none."},
      {"at-least", "X", &S::at_least, kRequest, nullptr, "Exit 1 if the metric's mean is lower, for any output."},
      {"at-most", "X", &S::at_most, kRequest, nullptr, "For kl, where lower is better: exit 1 if it is higher."}}},
    {"Speed", {
      {"config", "FILE", &S::config, kProcess, "config",
       "The settings that `torchpkg tune` found. Other flags override them."},
      Tunable({"optimize", "none|auto", &S::optimize, kModel, "optimize",
               "Run the model on torchpkg's kernels, with the same answers. Default: auto."}),
      Tunable({"rewrites", "A,B,...", &S::rewrites, kModel, "rewrites", "Use just these rewrites."}),
      Tunable({"precision", PrecisionChoices(), &S::precision, kModel, "precision",
               "Lower precisions change the answers; the report says by how much."}),
      Tunable({"keep-fp32", "A,B,...", &S::keep_fp32, kModel, "keep_fp32",
               "Layers that stay in fp32, by the names that --profile shows."}),
      Tunable({"onednn", "on|off", &S::onednn, kProcess, "onednn",
               "Whether libtorch's own operators may use oneDNN. Default: on."}),
      Tunable({"threads", "N", &S::threads, kCall, "threads",
               "For each stream. Default: the cores that affinity and quota allow.", {1, kMaxThreads}}),
      Tunable({"cpus", "LIST", &S::cpus, kProcess, "cpus", "Run on these CPUs, such as 0-31."}),
      Tunable({"numa-node", "N", &S::numa_node, kProcess, "numa_node", "Take CPUs and memory from this node.", {0, 1023}}),
      Tunable({"huge-pages", nullptr, &S::huge_pages, kProcess, "huge_pages",
               "Put large tensors on transparent huge pages."})}},
  };
  return sections;
}
// clang-format on

std::string HelpOf(const Option& option) {
  constexpr size_t kColumn = 23;
  const std::string indent = "\n" + std::string(kColumn, ' ');
  const std::string flag = Format("  --%s %s", option.name, option.value ? option.value : "");
  return flag + (flag.size() < kColumn ? std::string(kColumn - flag.size(), ' ') : indent) +
         Join(Split(option.help, '\n'), indent) + "\n";
}

}  // namespace

bool Option::IsCommaList() const { return value && EndsWith(value, ",..."); }

const std::vector<Option>& Options() {
  static const std::vector<Option> options = [] {
    std::vector<Option> all;
    for (const Section& section : Sections()) all.insert(all.end(), section.options.begin(), section.options.end());
    return all;
  }();
  return options;
}

const Option* FindOption(const std::string& name) {
  for (const Option& option : Options()) {
    if (name == option.name) return &option;
  }
  return nullptr;
}

std::string Usage() {
  std::string text =
      "Usage: torchrun-cpp MODEL [OPTIONS]\n"
      "       torchrun-cpp --operator NAME | --script FILE [OPTIONS]\n"
      "       torchrun-cpp --gemm N | --self-test\n\n"
      "Run or benchmark a model from torch.export (.pt2), TorchScript (.pt) or AOTInductor.\n"
      "A model file is code: run only those that you trust.\n";
  for (const Section& section : Sections()) {
    text += *section.title ? Format("\n%s\n", section.title) : "\n";
    for (const Option& option : section.options) text += option.help ? HelpOf(option) : "";
  }
  return text + "\nExit status: 0 done, 1 a check or a step failed, 2 bad usage or input.\n";
}

}  // namespace torchrun
