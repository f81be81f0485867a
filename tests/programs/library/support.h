#pragma once

#include <ATen/ATen.h>
#include <torch/csrc/jit/serialization/import.h>
#include <torchpkg/optimize.h>

#include <sstream>

#define EXPECT(condition) TORCH_CHECK(condition, "line ", __LINE__, ": ", #condition)

using torch::jit::Module;

inline std::string folder;

inline Module Plain(const std::string& name) { return torch::jit::load(folder + "/" + name); }
inline at::Tensor Image(int64_t batch = 1, int64_t side = 12) { return at::randn({batch, 8, side, side}); }
inline at::Tensor Call(Module model, const at::Tensor& x) { return model.forward({x}).toTensor(); }
inline bool Close(const at::Tensor& a, const at::Tensor& b, double part = 1e-4) {
  return a.sizes() == b.sizes() && (a - b).abs().max().item<double>() <= part * b.abs().max().item<double>();
}

// Whether a call runs our kernels is told by the operators of libtorch's that it does not reach.
inline thread_local int convolutions_by_libtorch = 0;
inline bool UsesOurKernels(const std::function<void()>& call) {
  const auto count = [](const at::RecordFunction& function) -> std::unique_ptr<at::ObserverContext> {
    convolutions_by_libtorch += std::string(function.name()) == "aten::_convolution";
    return nullptr;
  };
  const at::CallbackHandle handle = at::addThreadLocalCallback(at::RecordFunctionCallback(count));
  convolutions_by_libtorch = 0;
  call();
  at::removeCallback(handle);
  return convolutions_by_libtorch == 0;
}

template <typename Work>
std::string Refusal(const Work& work) {
  try {
    work();
  } catch (const torchpkg::Error& error) {
    return error.code() + ": " + error.what_without_backtrace();
  }
  return "accepted";
}

inline bool Has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

struct Warnings : c10::WarningHandler {
  void process(const c10::Warning& warning) override { messages.push_back(warning.msg()); }
  std::vector<std::string> messages;
  c10::WarningUtils::WarningHandlerGuard guard{this};
};
