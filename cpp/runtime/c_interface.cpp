// The C interface. No exception leaves it.
#include "base/model_file.h"
#include "runtime/generation.h"
#include "runtime/handle.h"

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

Settings SettingsOf(const char* const* options) {
  Settings settings;
  settings.SetAll(Listed(options));
  return settings;
}

torchrun_session& Opened(torchrun_session* session) {
  if (!session) throw BadInput("No model is open.", "Call torchrun_open first.");
  return *session;
}

Json Serve(torchrun_session* session, const std::string& command, const char* const* options, Inputs inputs,
           Result& result) {
  const Settings settings = session ? session->settings().ForRequest(Listed(options)) : SettingsOf(options);
  if (command == "self-test" || command == "gemm") return ServeWithoutModel(command, settings);
  if (command == "generate") return Generate(Opened(session), settings);
  return Opened(session).Serve(command, settings, inputs, result);
}

}  // namespace
}  // namespace torchrun

using torchrun::Answer;
using torchrun::Result;

int32_t torchrun_abi_version() { return TORCHRUN_ABI_VERSION; }

torchrun_result* torchrun_open(const char* const* options, torchrun_session** session) {
  *session = nullptr;
  return Answer([&](Result&) { *session = torchrun::OpenSession(torchrun::SettingsOf(options)).release(); });
}

torchrun_result* torchrun_run(torchrun_session* handle, const torchrun_value* inputs, int64_t count) {
  return torchrun_call(handle, nullptr, inputs, count);
}

torchrun_result* torchrun_call(torchrun_session* handle, const char* method, const torchrun_value* inputs,
                               int64_t count) {
  return Answer([&](Result& result) {
    torchrun_session& session = torchrun::Opened(handle);
    session.Call(method, {inputs, count}, result, session.settings().donates);
  });
}

torchrun_result* torchrun_fork(torchrun_session* session, torchrun_session** fork) {
  *fork = nullptr;
  return Answer([&](Result&) { *fork = torchrun::Opened(session).Fork().release(); });
}

torchrun_result* torchrun_reset(torchrun_session* session) {
  return Answer([&](Result&) { torchrun::Opened(session).Reset(); });
}

torchrun_result* torchrun_request(torchrun_session* session, const char* command, const char* const* options,
                                  const torchrun_value* inputs, int64_t count) {
  return Answer([&](Result& result) {
    result.SetText(TORCHRUN_OK, torchrun::Dump(torchrun::Serve(session, command, options, {inputs, count}, result)));
  });
}

const char* torchrun_error_code(const torchrun_result* result) {
  return static_cast<const Result*>(result)->error_code.c_str();
}

void torchrun_release(torchrun_result* result) { delete static_cast<Result*>(result); }

void torchrun_close(torchrun_session* session) { delete session; }
