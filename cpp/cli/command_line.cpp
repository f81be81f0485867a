#include "cli/command_line.h"

#include <getopt.h>

#include <algorithm>

#include "base/error.h"
#include "base/options.h"
#include "base/text.h"

namespace torchrun {
namespace {

constexpr char kSeeHelp[] = "See `torchrun-cpp --help`.";

void Apply(const Option& option, const std::string& value, CommandLine& line) {
  option.scope == Scope::kCommand ? line.settings.Set(option, value)
                                  : line.options.push_back(option.name + ("=" + value));
}

void CheckCombination(const CommandLine& line) {
  const Settings& settings = line.settings;
  if (settings.host) {
    throw BadInput("--host is for the torchrun-cpp that pip installs, and this is an SDK's own.",
                   "Run that one, with --sdk.", code::kBadOption);
  }
  const int jobs = settings.HasModel() + (settings.gemm > 0) + settings.self_test + settings.serve.has_value() +
                   settings.serves_stdio;
  if (jobs != 1) throw BadInput("Give one of: a model, --gemm N, or --self-test.", kSeeHelp);
  if (!settings.HasModel() && (settings.profile || !settings.output.empty() || !settings.expect.empty() ||
                               !settings.inputs.empty() || !settings.device.empty())) {
    throw BadInput("--input, --output, --expect, --profile and --device need a model.", kSeeHelp);
  }
  if (!settings.HasModel() && (settings.precision != "fp32" || !settings.rewrites.empty())) {
    throw BadInput("--precision and --rewrites change a model.", "Leave them out of --gemm and --self-test.");
  }
  if (settings.dataset && (!settings.HasModel() || settings.list_operators))
    throw BadInput("--dataset runs a model.", "Name one, and leave --list-operators out.");
  if ((settings.rtol || settings.atol) && settings.expect.empty())
    throw BadInput("--rtol and --atol have no outputs to compare with.", "Add --expect.");
  if (settings.max_regression && !settings.baseline)
    throw BadInput("--max-regression needs a time to compare with.", "Add --baseline SAVED.json.");
  if (settings.baseline && !((settings.bench || settings.generate) && settings.HasModel()) && settings.gemm == 0)
    throw BadInput("--baseline compares a measurement.", "Give a model and --bench or --generate, or --gemm.");
  if (settings.generate &&
      (!settings.HasModel() || settings.bench || !settings.output.empty() || !settings.expect.empty()))
    throw BadInput("--generate measures a model on tokens of its own.",
                   "Name one, and leave out --bench, --output and --expect.");
  const bool measures = settings.bench || settings.generate || settings.profile || settings.gemm > 0;
  if (settings.list_operators &&
      (!settings.HasModel() || measures || !settings.output.empty() || !settings.expect.empty())) {
    throw BadInput("--list-operators reads a model, and runs nothing.",
                   "Name one, and leave out --bench, --profile, --output and --expect.");
  }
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
  for (const Option& each : Options())
    table.push_back({each.name, each.value ? required_argument : no_argument, nullptr, 0});
  table.push_back({});

  CommandLine line;
  std::vector<std::string> models;
  opterr = optind = 0;
  for (int index = 0, at = 1, found; (found = getopt_long(argc, argv, "-:h", table.data(), &index)) != -1;
       at = optind) {
    const std::string given = Split(argv[at], '=')[0];
    if (found == ':') throw BadInput(given + " needs a value.", kSeeHelp, code::kBadOption);
    if (found == 1) {
      models.push_back(optarg);
    } else if (found == 'h') {
      line.settings.help = true;
    } else if (found != 0 || given != std::string("--") + table[index].name) {
      // An abbreviation would stop working when a later release adds a flag.
      throw BadInput(std::string("Unknown option ") + argv[at] + ".", kSeeHelp, code::kUnknownOption);
    } else {
      Apply(Options()[index], optarg ? optarg : "", line);
    }
  }
  models.insert(models.end(), argv + optind, argv + argc);
  if (line.settings.help) return line;
  if (models.size() > 1)
    throw BadInput("More than one model was given: " + Join(models, ", ") + ".", "Give each input its own --input.");
  if (!models.empty()) line.options.push_back("model=" + models[0]);
  line.settings.SetAll(line.options);
  line.settings.profile |= line.settings.trace.has_value();
  CheckCombination(line);
  return line;
}

}  // namespace torchrun
