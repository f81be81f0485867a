// The C interface. No exception leaves it.
#include "api/bench.h"
#include "api/dataset.h"
#include "api/environment.h"
#include "api/example_inputs.h"
#include "api/probes.h"
#include "api/profile.h"
#include "api/session.h"
#include "base/error.h"
#include "base/machine/vector_length.h"
#include "base/model_file.h"
#include "lowering/model/reach.h"

struct torchrun_session : torchrun::Session {
  using Session::Session;
};

namespace torchrun {
namespace {

template <typename Work>
torchrun_result* Answer(const Work& work) {
  auto result = std::make_unique<Result>();
  const auto failure = [](const Error& thrown) {
    const Error error = AtItsRoot(thrown);
    auto* failed = new Result;
    failed->SetText(error.status(), error.what());
    failed->error_code = error.code();
    return failed;
  };
  try {
    const WholeTeams whole_teams;
    work(*result);
    return result.release();
  } catch (const Error& error) {
    return failure(error);
  } catch (const std::exception& error) {
    if (IsOutOfMemory(error))
      return failure(BadInput("There is not enough memory.", "Use a smaller input or model.", code::kOutOfMemory));
    return failure(Failed(Condense(error.what()), "`torchpkg verify` tells whether the SDK is sound."));
  }
}

std::vector<std::string> Listed(const char* const* options) {
  std::vector<std::string> texts;
  for (; options && *options; ++options) texts.emplace_back(*options);
  return texts;
}

Settings Applied(const char* const* options) {
  Settings settings;
  settings.SetAll(Listed(options));
  ApplyToProcess(settings);
  return settings;
}

Session& Opened(torchrun_session* session) {
  if (!session) throw BadInput("No model is open.", "Call torchrun_open first.");
  return *session;
}

Json ListOperators(Session& session, const Settings& settings) {
  Json report = session.Describe(settings);
  report["operators"] = OperatorsOf(session.model().module());
  report["methods_with_example"] = Json::array();
  for (const auto& [name, method] : session.model().methods()) {
    if (method.example()) report["methods_with_example"].push_back(name);
  }
  return report;
}

Json Serve(torchrun_session* handle, const std::string& command, const Settings& settings, Inputs inputs,
           Result& result) {
  if (command == "self-test") {
    Json report = RunProbes(settings.ThreadCount());
    report.update(Context(settings));
    return report;
  }
  if (command == "gemm") {
    RequireVectorLengthOfBlas();
    return BenchGemm(settings);
  }
  Session& opened = Opened(handle);
  if (command == "describe") return opened.Describe(settings);
  if (command == "operators") return ListOperators(opened, settings);
  // Measuring must not advance the state, so where that cannot be copied, another instance is measured.
  const bool measures = command != "run" && command != "inputs";
  const auto stand_in =
      measures && opened.Find(settings.method).method().leaves_traces() ? opened.OpenAgain(opened.settings()) : nullptr;
  Session& session = stand_in ? *stand_in : opened;
  if (command == "dataset") return Evaluate(session, settings);

  Routine& routine = session.Find(settings.method);
  const WithoutGradients no_gradients(session.model());
  const Stack arguments =
      inputs.count ? ToArguments(inputs, routine.method().schema()) : ExampleInputs(routine.method(), settings);
  Json report;
  if (command == "run") {
    AddOutput(Routine::Turn(routine, settings.ThreadCount()).Call(arguments), result);
    report = session.Describe(settings);
  } else if (command == "inputs") {
    AddOutput(c10::ivalue::Tuple::create(arguments), result);
  } else if (command == "bench" || command == "run-and-bench") {
    report = Bench(session, settings, arguments, command == "bench" ? nullptr : &result);
  } else if (command == "profile") {
    report = Profile(session, settings, arguments);
  } else {
    throw BadInput("This SDK's runner has no command '" + command + "'.", "Make the SDK again with a newer torchpkg.");
  }
  if (!inputs.count && ReplacesLostValues(routine.method(), settings)) {
    AddWarnings(report, {{"random_inputs",
                          "The inputs that the model was exported with cannot be read from its file, so random ones "
                          "stand in for them. Give your own with --input."}});
  }
  report["inputs"] = DescribeArguments(arguments);
  return report;
}

}  // namespace
}  // namespace torchrun

using torchrun::Answer;
using torchrun::Result;

int32_t torchrun_abi_version() { return TORCHRUN_ABI_VERSION; }

torchrun_result* torchrun_open(const char* const* options, torchrun_session** session) {
  *session = nullptr;
  return Answer([&](Result&) {
    torchrun::RequireVectorLengthOfBlas();
    *session = new torchrun_session(torchrun::Applied(options));
  });
}

torchrun_result* torchrun_run(torchrun_session* handle, const torchrun_value* inputs, int64_t count) {
  return torchrun_call(handle, nullptr, inputs, count);
}

torchrun_result* torchrun_call(torchrun_session* handle, const char* method, const torchrun_value* inputs,
                               int64_t count) {
  return Answer([&](Result& result) {
    torchrun::Session& session = torchrun::Opened(handle);
    torchrun::Routine& routine = method ? session.Find(method) : session.Find(session.settings().method);
    const torchrun::WithoutGradients no_gradients(session.model());
    const c10::IValue output = torchrun::Routine::Turn(routine, session.threads())
                                   .Call(torchrun::ToArguments({inputs, count}, routine.method().schema()));
    torchrun::AddOutput(output, result);
  });
}

torchrun_result* torchrun_request(torchrun_session* session, const char* command, const char* const* options,
                                  const torchrun_value* inputs, int64_t count) {
  return Answer([&](Result& result) {
    const torchrun::Settings settings =
        session ? session->settings().ForRequest(torchrun::Listed(options)) : torchrun::Applied(options);
    result.SetText(TORCHRUN_OK, torchrun::Dump(torchrun::Serve(session, command, settings, {inputs, count}, result)));
  });
}

const char* torchrun_error_code(const torchrun_result* result) {
  return static_cast<const Result*>(result)->error_code.c_str();
}

void torchrun_release(torchrun_result* result) { delete static_cast<Result*>(result); }

void torchrun_close(torchrun_session* session) { delete session; }
