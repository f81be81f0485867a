// The runner's kernels and precisions, for a program that uses libtorch.
// Link the CMake target torchpkg::runner, or pkg-config's torchrun.
//
//   torch::jit::Module model = torchpkg::load("model.pt2");
//   model = torchpkg::optimize(model, {example});
//   at::Tensor y = model.forward({x}).toTensor();
#pragma once

#include <torch/csrc/jit/api/module.h>

#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace torchpkg {

struct Options {
  // One of torchrun-cpp's, such as int8. Without one, that of `config`, or else fp32.
  std::string precision = {};
  // The method that the example is for. To optimise another, call optimize() again on the result.
  std::string method = "forward";
  // Attributes that the program will change, such as "head.threshold". After a change to any other, plain
  // libtorch runs.
  std::vector<std::string> keep = {};
  // Use just these rewrites.
  std::vector<std::string> rewrites = {};
  // A file from `torchpkg tune`, of which the precision and the rewrites are taken.
  std::string config = {};
};

// What runs when a method is called.
struct Report {
  struct Layer {
    std::string name, operation, kernel;
  };
  struct Dropped {
    std::string name, reason;
  };
  struct Warning {
    std::string code, message;
  };

  std::vector<std::string> applied;  // none: plain libtorch
  std::vector<Dropped> dropped;
  std::vector<Layer> layers;
  std::vector<Warning> warnings;
  std::string precision = "fp32";
  double max_abs_error = 0, relative_error = 0;  // against plain libtorch, on the example
  std::string json;                              // all of it, under the keys of `torchrun-cpp --json`
};

// What these functions throw. Its text has the cause and the next step.
class Error : public c10::Error {
 public:
  Error(const std::string& text, std::string code) : c10::Error(text), code_(std::move(code)) {}
  // A word such as "damaged_model".
  const std::string& code() const { return code_; }

 private:
  std::string code_;
};

// Reads a TorchScript file, a .pt2, an AOTInductor package or a plan onto the CPU, in evaluation mode.
// `libraries` are those of its operators, such as torchvision's.
torch::jit::Module load(const std::string& path, const std::vector<std::string>& libraries = {});
// A file that was saved in training mode is refused without a `mode`: "eval" to run it as after eval(), or "saved".
torch::jit::Module load(const std::string& path, const std::vector<std::string>& libraries, const std::string& mode);

// A module that shares `model`'s weights, and follows any change to them or to its other attributes. It takes over the
// state that the methods write to, and `model` goes on with a copy. In fp32, the result is checked against `model` on
// the example; other inputs may have other shapes. Any thread may call the result.
torch::jit::Module optimize(const torch::jit::Module& model, const std::vector<c10::IValue>& example,
                            const Options& options = {});

Report report(const torch::jit::Module& model, const std::string& method = "forward");

}  // namespace torchpkg
#pragma GCC visibility pop
