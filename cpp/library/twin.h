// Modules that hold the same attributes as another.
#pragma once

#include <torch/csrc/jit/api/function_impl.h>
#include <torch/csrc/jit/api/module.h>

namespace torchrun {

// New objects throughout, with `type` for the outermost. What is compiled for the copy goes with it, and does not pile
// up in the original.
torch::jit::Module CopyOfInstance(const torch::jit::Module& module, const c10::ClassTypePtr& type);

using MakeMethod = std::function<std::unique_ptr<torch::jit::GraphFunction>(const c10::QualifiedName&,
                                                                            std::shared_ptr<torch::jit::Graph>)>;

// The same submodules, under a new class whose methods `make` builds from the graphs of the old ones.
torch::jit::Module WithOwnMethods(const torch::jit::Module& module, const MakeMethod& make);

}  // namespace torchrun
