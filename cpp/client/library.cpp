#include "client/library.h"

#include <dlfcn.h>
#include <unistd.h>

#include <utility>

#include "base/error.h"
#include "base/plan_header.h"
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
    fork_ = Find<decltype(torchrun_fork)>("torchrun_fork");
    reset_ = Find<decltype(torchrun_reset)>("torchrun_reset");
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

  std::unique_ptr<Connection> Fork() override {
    std::unique_ptr<Library> fork(new Library(*this));
    Checked(fork_(session_, &fork->session_));
    return fork;
  }

  void Reset() override { Checked(reset_(session_)); }

 private:
  Library(const Library&) = default;  // with the same session, which Fork replaces at once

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
  decltype(torchrun_fork)* fork_;
  decltype(torchrun_reset)* reset_;
};

// A data set's reference is a model, and needs libtorch.
bool NeedsNoLibtorch(const std::vector<std::string>& options) {
  std::optional<PlanHeader> header;
  for (const std::string& option : options) {
    if (StartsWith(option, "reference=") || StartsWith(option, "load-library=")) return false;
    if (StartsWith(option, "model=")) header = PeekAtPlan(option.substr(sizeof "model"));
  }
  return header && header->needs_libtorch != 1;
}

// Each of an SDK's two libraries is loaded when it is first needed.
class Libraries final : public Connection {
 public:
  explicit Libraries(const std::string& sdk) : sdk_(sdk) {}

  Reply Open(const std::vector<std::string>& options) override {
    Library* const earlier = std::exchange(current_, NeedsNoLibtorch(options) ? &WithoutLibtorch() : &WithLibtorch());
    if (earlier && earlier != current_) earlier->Close();
    return current_->Open(options);
  }

  void Close() override {
    if (current_) current_->Close();
  }

  Reply Run(const std::string& method, Inputs inputs) override { return Current().Run(method, inputs); }

  Reply Request(const std::string& command, const std::vector<std::string>& options, Inputs inputs) override {
    return Current().Request(command, options, inputs);
  }

  std::unique_ptr<Connection> Fork() override { return Current().Fork(); }
  void Reset() override { Current().Reset(); }

 private:
  static constexpr char kRuntime[] = "/lib/libtorchpkg_runtime.so";

  Library& Current() { return current_ ? *current_ : WithLibtorch(); }

  Library& WithoutLibtorch() { return runtime_ ? *runtime_ : runtime_.emplace(sdk_ + kRuntime); }

  Library& WithLibtorch() {
    const std::string path = sdk_ + "/lib/libtorchrun.so";
    if (access(path.c_str(), F_OK) != 0 && access((sdk_ + kRuntime).c_str(), F_OK) == 0) {
      throw BadInput(sdk_ + " has no libtorch, and so runs only standalone plans.",
                     "Make one with `torchpkg optimize --standalone`, or make the bundle without --trim-to.",
                     code::kNeedsLibtorch);
    }
    return runner_ ? *runner_ : runner_.emplace(path);
  }

  const std::string sdk_;
  std::optional<Library> runtime_, runner_;
  Library* current_ = nullptr;
};

}  // namespace

std::unique_ptr<Connection> OpenLibrary(const std::string& sdk) { return std::make_unique<Libraries>(sdk); }

}  // namespace torchrun
