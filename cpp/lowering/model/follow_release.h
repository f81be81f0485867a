// Has a graph give the answers of a later PyTorch than this SDK's, by stand-ins for the operators that changed.
#pragma once

#include "lowering/model/changed_operators.h"
#include "lowering/model/format.h"

namespace torchrun {

// For a node of an exported graph, whose tensors have those types. Returns the node, or the one that took its place.
Node* FollowRelease(Node* node, const ElementTypes& types, Release saved_by);

// TorchScript does not say which release saved it. A call whose answer depends on that is refused as it runs.
void FollowAnyRelease(const Loaded& loaded);

}  // namespace torchrun
