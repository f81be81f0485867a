#include "client/library.h"

#include <dlfcn.h>

#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace torchrun {
namespace {

std::vector<const char*> NullTerminated(const std::vector<std::string>& options) {
  std::vector<const char*> pointers;
  for (const std::string& option : options) pointers.push_back(option.c_str());
  pointers.push_back(nullptr);
  return pointers;
}

class Library final : public Connection {
 public:
  // It is never closed: libtorch cannot be unloaded.
  explicit Library(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
    if (!handle_)
      throw Failed(std::string("Cannot load the runner: ") + dlerror(), "`torchpkg verify` names the fault.");
    const int version = Find<decltype(torchrun_abi_version)>("torchrun_abi_version")();
    if (version != TORCHRUN_ABI_VERSION) {
      throw Failed(Format("%s has interface version %d, not %d.", path.c_str(), version, TORCHRUN_ABI_VERSION),
                   "Upgrade torchpkg.");
    }
    open_ = Find<decltype(torchrun_open)>("torchrun_open");
    run_ = Find<decltype(torchrun_run)>("torchrun_run");
    request_ = Find<decltype(torchrun_request)>("torchrun_request");
    release_ = Find<decltype(torchrun_release)>("torchrun_release");
    close_ = Find<decltype(torchrun_close)>("torchrun_close");
    call_ = Find<decltype(torchrun_call)>("torchrun_call");
    error_code_ = Find<decltype(torchrun_error_code)>("torchrun_error_code");
  }

  ~Library() override { close_(session_); }

  Reply Open(const std::vector<std::string>& options) override {
    // The earlier model goes last, so that a device which both use stays initialised.
    const std::unique_ptr<torchrun_session, decltype(close_)> earlier(session_, close_);
    return Checked(open_(NullTerminated(options).data(), &session_));
  }

  void Close() override { close_(std::exchange(session_, nullptr)); }

  Reply Run(const std::string& method, Inputs inputs) override {
    if (method.empty()) return Checked(run_(session_, inputs.values, inputs.count));
    return Checked(call_(session_, method.c_str(), inputs.values, inputs.count));
  }

  Reply Request(const std::string& command, const std::vector<std::string>& options, Inputs inputs) override {
    return Checked(request_(session_, command.c_str(), NullTerminated(options).data(), inputs.values, inputs.count));
  }

 private:
  template <typename Function>
  Function* Find(const char* name) const {
    void* address = dlsym(handle_, name);
    if (!address)
      throw Failed(Format("The SDK's runner library lacks %s.", name), "`torchpkg verify` names the fault.");
    return reinterpret_cast<Function*>(address);
  }

  Reply Checked(torchrun_result* result) const {
    Reply reply(result, release_);
    if (reply->status != TORCHRUN_OK) throw Error(reply->status, reply->text, error_code_(result));
    return reply;
  }

  void* handle_;
  torchrun_session* session_ = nullptr;
  decltype(torchrun_open)* open_;
  decltype(torchrun_run)* run_;
  decltype(torchrun_request)* request_;
  decltype(torchrun_release)* release_;
  decltype(torchrun_close)* close_;
  decltype(torchrun_call)* call_;
  decltype(torchrun_error_code)* error_code_;
};

}  // namespace

std::unique_ptr<Connection> OpenLibrary(const std::string& path) { return std::make_unique<Library>(path); }

}  // namespace torchrun
