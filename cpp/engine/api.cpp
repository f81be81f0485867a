// The C interface. No exception leaves it.
#include <c10/core/InferenceMode.h>

#include "common/error.h"
#include "common/model_file.h"
#include "engine/bench.h"
#include "engine/environment.h"
#include "engine/example_inputs.h"
#include "engine/probes.h"
#include "engine/profile.h"
#include "engine/session.h"

struct torchrun_session : torchrun::Session {
  using Session::Session;
};

namespace torchrun {
namespace {

template <typename Work>
torchrun_result* Answer(const Work& work) {
  auto result = std::make_unique<Result>();
  const auto failure = [](int status, const std::string& text) {
    auto* failed = new Result;
    failed->SetText(status, text);
    return failed;
  };
  try {
    const WholeTeams whole_teams;
    work(*result);
    return result.release();
  } catch (const Error& error) {
    return failure(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return failure(TORCHRUN_BAD_INPUT, "There is not enough memory.\nUse a smaller input or model.");
  } catch (const std::exception& error) {
    return failure(TORCHRUN_FAILED, Condense(error.what()) + "\n`torchpkg verify` tells whether the SDK is sound.");
  }
}

Settings With(Settings settings, const char* const* options) {
  std::vector<std::string> texts;
  for (; options && *options; ++options) texts.emplace_back(*options);
  settings.SetAll(texts);
  return settings;
}

Session& Opened(torchrun_session* session) {
  if (!session) throw BadInput("No model is open.", "Call torchrun_open first.");
  return *session;
}

Json Serve(torchrun_session* handle, const std::string& command, const Settings& settings, Inputs inputs,
           Result& result) {
  if (command == "self-test") {
    Json report = RunProbes(settings.ThreadCount());
    report.update(Context(settings));
    return report;
  }
  if (command == "gemm") return BenchGemm(settings);
  Session& session = Opened(handle);
  if (command == "describe") return session.Describe(settings);

  const c10::InferenceMode no_gradients;
  const Stack arguments =
      inputs.count ? ToArguments(inputs, session.model().schema()) : ExampleInputs(session.model(), settings);
  Json report;
  if (command == "run") {
    AddOutput(session.Call(arguments, settings.ThreadCount()), result);
    report = session.Describe(settings);
  } else if (command == "inputs") {
    AddOutput(c10::ivalue::Tuple::create(arguments), result);
  } else if (command == "bench") {
    report = Bench(session, settings, arguments);
  } else if (command == "profile") {
    report = Profile(session, settings, arguments);
  } else {
    throw BadInput("This SDK's runner has no command '" + command + "'.", "Make the SDK again with a newer torchpkg.");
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
  return Answer([&](Result&) { *session = new torchrun_session(torchrun::With({}, options)); });
}

torchrun_result* torchrun_run(torchrun_session* handle, const torchrun_value* inputs, int64_t count) {
  return Answer([&](Result& result) {
    torchrun::Session& session = torchrun::Opened(handle);
    const c10::InferenceMode no_gradients;
    const c10::IValue output = session.Call(torchrun::ToArguments({inputs, count}, session.model().schema()));
    torchrun::AddOutput(output, result);
  });
}

torchrun_result* torchrun_request(torchrun_session* session, const char* command, const char* const* options,
                                  const torchrun_value* inputs, int64_t count) {
  return Answer([&](Result& result) {
    const torchrun::Settings settings = torchrun::With(session ? session->settings() : torchrun::Settings(), options);
    result.SetText(TORCHRUN_OK, torchrun::Dump(torchrun::Serve(session, command, settings, {inputs, count}, result)));
  });
}

void torchrun_release(torchrun_result* result) { delete static_cast<Result*>(result); }

void torchrun_close(torchrun_session* session) { delete session; }
