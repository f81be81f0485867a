// A TorchScript model as it was saved, and what can be learnt from its code.
#pragma once

#include <torch/csrc/jit/api/module.h>

#include <mutex>
#include <optional>

#include "common/held_file.h"
#include "common/settings.h"
#include "common/statistics.h"
#include "model/convert.h"

namespace torchrun {

class Model {
 public:
  // Loads onto the CPU, or the device that is open, and into evaluation mode, however the model was saved.
  explicit Model(const Settings& settings);

  const torch::jit::Module& module() const { return module_; }
  const std::string& name() const { return name_; }
  const std::string& method() const { return function_->name(); }
  const c10::FunctionSchema& schema() const { return function_->getSchema(); }
  std::string Signature() const;
  const std::vector<Warning>& warnings() const { return warnings_; }

  // The arguments that the model was traced with. Their tensors have shapes and types, but no data.
  const std::optional<Stack>& traced_arguments() const { return traced_arguments_; }
  // The rows of the smallest embedding table that this argument indexes, if it indexes one.
  std::optional<int64_t> VocabularyOf(size_t argument) const { return vocabularies_[argument]; }

  // Whether a call can change the model itself.
  bool keeps_state() const { return keeps_state_; }

  // `self` and the arguments. Those that the model might write to, or keep, are copies.
  Stack StackFor(const Stack& arguments) const;
  // Plain libtorch, as a user's own program would call it.
  c10::IValue Call(const Stack& arguments) const;

  // For when a rewritten model holds its own copy. The next Call, if there is one, reads the file again.
  // It must not run beside any other use.
  void ReleaseWeights();
  // False if the weights were released, and the file has been written to since.
  bool CanBeCalled() const;

 private:
  void Inspect();

  const Settings settings_;
  std::string name_;
  std::unique_ptr<HeldFile> file_;
  torch::jit::Module module_;
  torch::jit::Function* function_;
  std::vector<std::optional<int64_t>> vocabularies_;
  std::optional<Stack> traced_arguments_;
  std::vector<Warning> warnings_;
  bool keeps_state_ = false, writes_arguments_ = false, is_released_ = false;
  mutable std::mutex reloading_;
  mutable std::unique_ptr<Model> reloaded_;
};

}  // namespace torchrun
