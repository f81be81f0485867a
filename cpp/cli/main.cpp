// torchrun-cpp. It does not link libtorch: it prepares the process, then opens the SDK's runner library.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "base/error.h"
#include "base/machine/host.h"
#include "base/machine/placement.h"
#include "base/model_file.h"
#include "base/options.h"
#include "base/terminate.h"
#include "base/text.h"
#include "cli/baseline.h"
#include "cli/command_line.h"
#include "cli/outputs.h"
#include "cli/report.h"
#include "cli/serve.h"
#include "client/library.h"

namespace torchrun {
namespace {

// Libraries print to stdout as they load, and models may too. All that goes to stderr; this is the real one.
int report_descriptor = STDOUT_FILENO;
bool wants_json = false;
const bool is_emulated = IsEmulated();  // a signal handler cannot ask

bool Write(int descriptor, std::string_view text) {
  for (ssize_t written; !text.empty(); text.remove_prefix(written)) {
    if ((written = write(descriptor, text.data(), text.size())) < 0) return false;
  }
  return true;
}

void OnCrash(int number) {
  const char* cause = number == SIGILL ? "The SDK met an illegal instruction: it was built for a newer CPU."
                      : is_emulated    ? "The runner or the emulator crashed."
                                       : "libtorch, its BLAS or a loaded library crashed.";
  const char* next_step = number == SIGILL ? "Build it with --torch 2.5.1, and with a BLAS that is meant for this CPU."
                                           : "Check the SDK with --self-test, and the model with --optimize none.";
  for (const char* part : {"error: ", cause, "\n", next_step, "\n"}) Write(STDERR_FILENO, part);
  if (wants_json) {
    for (const char* part :
         {"{\"error\": {\"cause\": \"", cause, "\", \"next_step\": \"", next_step, "\", \"code\": \"",
          number == SIGILL ? code::kIllegalInstruction : code::kCrashed, "\"}}\n"})
      Write(report_descriptor, part);
  }
  _exit(TORCHRUN_FAILED);
}

void ReportCrashes() {
  static char stack[1 << 16];  // the thread's own may be what overflowed
  const stack_t alternate{stack, 0, sizeof stack};
  sigaltstack(&alternate, nullptr);
  struct sigaction action = {};
  action.sa_handler = OnCrash;
  action.sa_flags = SA_ONSTACK;
  for (int number : {SIGILL, SIGSEGV, SIGBUS, SIGFPE, SIGABRT}) sigaction(number, &action, nullptr);
  std::set_terminate(SayWhatWasThrownAndAbort);
}

std::string OwnSdk(const std::string& named_sdk) {
  const std::filesystem::path sdk = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  std::error_code ignored;
  if (!named_sdk.empty() && !std::filesystem::equivalent(sdk, named_sdk, ignored)) {
    throw BadInput("This program belongs to the SDK " + sdk.string() + ".",
                   "Run " + named_sdk + "/bin/torchrun-cpp instead.");
  }
  return sdk;
}

Json RunModel(Connection& runner, const CommandLine& line) {
  const Settings& settings = line.settings;
  runner.Open(line.options);
  if (settings.list_operators) return Json::parse(runner.Request("operators", {}, {})->text);
  // First, so that a sample which the model refuses is named, and so that it does not follow a long measurement.
  const Json accuracy = settings.dataset ? Json::parse(runner.Request("dataset", {}, {})->text) : Json();
  const Reply reply = runner.Request(settings.generate ? "generate" : settings.bench ? "run-and-bench" : "run", {}, {});
  Json report = Json::parse(reply->text);
  const std::vector<Output> outputs = settings.generate ? std::vector<Output>() : Leaves(*reply);
  report["outputs"] = SummariseOutputs(outputs);
  if (!settings.expect.empty()) report["expect"] = CompareOutputs(outputs, settings);
  if (!settings.output.empty()) SaveOutputs(outputs, settings.output);
  if ((settings.bench || settings.generate) && !settings.model.empty())
    report["model_checksum"] = ModelChecksum(settings.model);
  if (settings.profile) {
    Json profiled = Json::parse(runner.Request("profile", {}, {})->text);
    report["profile"] = profiled["profile"];
    if (settings.trace && !settings.trace->empty()) WriteFile(*settings.trace, {Dump(profiled["trace"])});
  }
  if (settings.dataset) report["dataset"] = accuracy;
  return report;
}

bool HasPassed(const Json& report) {
  const auto gates = {"example", "expect", "baseline", "dataset"};
  return report.value("passed", true) && std::all_of(gates.begin(), gates.end(), [&](const char* gate) {
           return !report.contains(gate) || report[gate]["passed"];
         });
}

int Run(CommandLine line) {
  const Settings& settings = line.settings;
  if (settings.help) return Write(report_descriptor, Usage()) ? TORCHRUN_OK : TORCHRUN_FAILED;
  if (settings.serve || settings.serves_stdio) {
    Serve(settings.serve.value_or(STDIN_FILENO), settings.serve.value_or(report_descriptor), OwnSdk(settings.sdk));
    return TORCHRUN_OK;
  }
  if (!settings.model.empty()) CheckModelFile(settings.model);
  CheckOutputsSpareInputs(settings);
  const auto baseline = settings.baseline ? std::optional(Baseline(*settings.baseline)) : std::nullopt;
  PrepareProcess(settings);
  line.options.push_back(kPlacedOption);
  // Never destroyed: the process ends without the seconds that libtorch's teardown can take.
  Connection& runner = *OpenLibrary(OwnSdk(settings.sdk)).release();
  Json report = settings.HasModel()
                    ? RunModel(runner, line)
                    : Json::parse(runner.Request(settings.self_test ? "self-test" : "gemm", line.options, {})->text);
  if (baseline) {
    baseline->Judge(report, settings, [&](const std::string& length) {
      std::vector<std::string> options = settings.HasModel() ? std::vector<std::string>() : line.options;
      options.push_back(length);
      const char* const command = settings.generate ? "generate" : settings.HasModel() ? "bench" : "gemm";
      return Json::parse(runner.Request(command, options, {})->text);
    });
  }
  if (!settings.device.empty()) runner.Close();  // a device is shut down with its last model
  if (!Write(report_descriptor, settings.json ? Dump(report, 2) + "\n" : ReportText(report))) {
    throw Failed(std::string("Cannot write the report: ") + std::strerror(errno) + ".", "Check where stdout goes.");
  }
  for (const Json& warning : report.value("warnings", Json::array())) {
    Write(STDERR_FILENO, "warning: " + warning["message"].get<std::string>() + "\n");
  }
  return HasPassed(report) ? TORCHRUN_OK : TORCHRUN_FAILED;
}

int Fail(const Error& failure) {
  const std::string text = failure.what();
  Write(STDERR_FILENO, "error: " + text + "\n");
  const size_t last_line = text.rfind('\n');
  const Json error = {{"cause", text.substr(0, last_line)},
                      {"next_step", last_line == text.npos ? "" : text.substr(last_line + 1)},
                      {"code", failure.code()}};
  if (wants_json) Write(report_descriptor, Dump({{"error", error}}, 2) + "\n");
  return failure.status();
}

int Main(int argc, char** argv) {
  wants_json =
      std::any_of(argv, argv + argc, [](const char* argument) { return std::strcmp(argument, "--json") == 0; });
  report_descriptor = dup(STDOUT_FILENO);
  SetStandardOutput(report_descriptor);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  ReportCrashes();
  try {
    return Run(ParseCommandLine(argc, argv));
  } catch (const Error& error) {
    return Fail(error);
  } catch (const std::exception& error) {
    return Fail(Error(TORCHRUN_FAILED, error.what(), code::kFailed));
  }
}

}  // namespace
}  // namespace torchrun

int main(int argc, char** argv) {
  const int status = torchrun::Main(argc, argv);
  std::fflush(nullptr);
  _exit(status);
}
