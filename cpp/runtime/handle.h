// What the C interface is built on. Two libraries have that interface: libtorchrun.so, which takes any model, and
// libtorchpkg_runtime.so, which takes standalone plans and has no libtorch.
#pragma once

#include "base/error.h"
#include "base/inputs/signature.h"
#include "base/json.h"
#include "base/settings.h"
#include "base/values.h"

struct torchrun_session {
  virtual ~torchrun_session() = default;

  virtual const torchrun::Settings& settings() const = 0;
  virtual torchrun::MethodSignature SignatureOf(const std::string& method) = 0;
  // A null method is that of the settings. It may write to inputs that are donated, and the result may point to them.
  virtual void Call(const char* method, torchrun::Inputs inputs, torchrun::Result& result, bool are_donated) = 0;
  virtual std::unique_ptr<torchrun_session> Fork() = 0;
  virtual void Reset() = 0;
  virtual torchrun::Json Serve(const std::string& command, const torchrun::Settings& settings, torchrun::Inputs inputs,
                               torchrun::Result& result) = 0;
};

namespace torchrun {

// Each library defines these two. They apply the options whose scope is the process.
std::unique_ptr<torchrun_session> OpenSession(const Settings& settings);
Json ServeWithoutModel(const std::string& command, const Settings& settings);

inline Error StateCannotBeCopied(const std::string& model) {
  return BadInput("The state of " + model + " cannot be copied, so it can be neither forked nor reset.",
                  "Open the model again for each sequence.", code::kUnsupportedModel);
}

inline Error UnknownCommand(const std::string& command) {
  return BadInput("This SDK's runner has no command '" + command + "'.", "Make the SDK again with a newer torchpkg.");
}

}  // namespace torchrun
