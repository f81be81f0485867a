#include "cli/command_line.h"

#include <getopt.h>

#include <algorithm>

#include "common/error.h"
#include "common/text.h"

namespace torchrun {
namespace {

constexpr char kSeeHelp[] = "See `torchrun-cpp --help`.";

constexpr const char* kSwitches[] = {"help", "json", "bench", "profile", "self-test", "huge-pages"};
constexpr const char* kValued[] = {"sdk",     "input",  "seed",      "method",   "load-library", "output",
                                   "expect",  "rtol",   "atol",      "warmup",   "iterations",   "duration",
                                   "streams", "trace",  "gemm",      "optimize", "rewrites",     "precision",
                                   "threads", "cpus",   "numa-node", "serve",    "config",       "onednn",
                                   "device",  "script", "weight",    "operator"};

double ParseTolerance(const std::string& name, const std::string& value) {
  const auto number = ParseReal(value);
  if (!number || *number < 0)
    throw BadInput("--" + name + " cannot be '" + value + "'.", "Give a number such as 1e-3.");
  return *number;
}

void Apply(const std::string& name, const std::string& value, CommandLine& line) {
  // clang-format off
  if (name == "help") line.help = true;
  else if (name == "json") line.json = true;
  else if (name == "bench") line.bench = true;
  else if (name == "profile") line.profile = true;
  else if (name == "self-test") line.self_test = true;
  else if (name == "sdk") line.sdk = value;
  else if (name == "output") line.output = value;
  else if (name == "expect") line.expect.push_back(value);
  else if (name == "rtol") line.tolerance = {0, ParseTolerance(name, value), line.tolerance.atol};
  else if (name == "atol") line.tolerance = {0, line.tolerance.rtol, ParseTolerance(name, value)};
  else if (name == "serve") line.serve = ParseInteger(value).value_or(-1);
  else line.options.push_back(name + "=" + value);
  // clang-format on
  if (name == "trace") line.trace = value, line.profile = true;
}

void CheckCombination(const CommandLine& line) {
  const Settings& settings = line.settings;
  const int jobs = settings.HasModel() + (settings.gemm > 0) + line.self_test + line.serve.has_value();
  if (jobs != 1) throw BadInput("Give one of: a model, --gemm N, or --self-test.", kSeeHelp);
  if (!settings.HasModel() && (line.profile || !line.output.empty() || !line.expect.empty() ||
                               !settings.inputs.empty() || !settings.device.empty())) {
    throw BadInput("--input, --output, --expect, --profile and --device need a model.", kSeeHelp);
  }
  if (!settings.HasModel() && (settings.precision != "fp32" || !settings.rewrites.empty())) {
    throw BadInput("--precision and --rewrites change a model.", "Leave them out of --gemm and --self-test.");
  }
  const bool measures = line.bench || line.profile || settings.gemm > 0;
  // A configuration may name streams, and still serve a single run.
  const bool asks_streams = std::any_of(line.options.begin(), line.options.end(),
                                        [](const std::string& option) { return StartsWith(option, "streams="); });
  if (!measures &&
      (settings.warmup || settings.iterations || settings.duration || (asks_streams && settings.streams > 1))) {
    throw BadInput("--warmup, --iterations, --duration and --streams shape a measurement.", "Add --bench.");
  }
}

}  // namespace

CommandLine ParseCommandLine(int argc, char** argv) {
  std::vector<option> table;
  for (const char* name : kSwitches) table.push_back({name, no_argument, nullptr, 0});
  for (const char* name : kValued) table.push_back({name, required_argument, nullptr, 0});
  table.push_back({});

  CommandLine line;
  std::vector<std::string> models;
  opterr = optind = 0;
  for (int index = 0, at = 1, code; (code = getopt_long(argc, argv, "-:h", table.data(), &index)) != -1; at = optind) {
    const std::string given = Split(argv[at], '=')[0];
    if (code == ':') throw BadInput(given + " needs a value.", kSeeHelp);
    if (code == 1) {
      models.push_back(optarg);
    } else if (code == 'h') {
      line.help = true;
    } else if (code != 0 || given != std::string("--") + table[index].name) {
      // An abbreviation would stop working when a later release adds a flag.
      throw BadInput(std::string("Unknown option ") + argv[at] + ".", kSeeHelp);
    } else {
      Apply(table[index].name, optarg ? optarg : "", line);
    }
  }
  models.insert(models.end(), argv + optind, argv + argc);
  if (line.help) return line;
  if (models.size() > 1)
    throw BadInput("More than one model was given: " + Join(models, ", ") + ".", "Give each input its own --input.");
  if (!models.empty()) line.options.push_back("model=" + models[0]);
  line.settings.SetAll(line.options);
  CheckCombination(line);
  return line;
}

}  // namespace torchrun
