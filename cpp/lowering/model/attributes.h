// The attributes that an inlined method reads and assigns.
#pragma once

#include <torch/csrc/jit/api/module.h>

#include <set>

#include "lowering/model/graph_walk.h"

namespace torchrun {

// A module, which lives as long as its model does, and one of its slots.
using Attribute = std::pair<c10::ivalue::Object*, size_t>;
using Attributes = std::set<Attribute>;

// A prim::GetAttr or prim::SetAttr on a module, of anything but a submodule.
struct Access {
  Node* node;
  std::optional<Attribute> attribute;  // none if the module is only chosen as the method runs
};

std::vector<Access> AccessesOf(const GraphPtr& graph, const torch::jit::Module& root);
// Whether a module goes to anything but such an access, which may then read any of its attributes.
bool PassesModulesAround(const GraphPtr& graph);
// Nothing if that cannot be told.
std::optional<Attributes> AttributesOf(const GraphPtr& graph, const torch::jit::Module& root);

}  // namespace torchrun
