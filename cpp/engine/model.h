// A TorchScript model as it was saved, and what can be learnt from its code.
#pragma once

#include <torch/csrc/jit/api/module.h>

#include <optional>

#include "common/settings.h"
#include "common/statistics.h"
#include "engine/convert.h"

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
  std::optional<int64_t> VocabularyOf(size_t argument) const;

  // Whether a call can change the model itself.
  bool keeps_state() const { return keeps_state_; }

  // `self` and the arguments. Those that the model might write to, or keep, are copies.
  Stack StackFor(const Stack& arguments) const;
  // Plain libtorch, as a user's own program would call it.
  c10::IValue Call(const Stack& arguments) const { return (*function_)(StackFor(arguments)); }

 private:
  void FindWrites();

  std::string name_;
  torch::jit::Module module_;
  torch::jit::Function* function_;
  std::shared_ptr<torch::jit::Graph> inlined_;
  std::optional<Stack> traced_arguments_;
  std::vector<Warning> warnings_;
  bool keeps_state_ = false, writes_arguments_ = false;
};

}  // namespace torchrun
