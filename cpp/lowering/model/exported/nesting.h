// A method around a program of flat values. It takes and gives them nested, as the model did in Python.
#pragma once

#include "lowering/model/exported/contract.h"
#include "lowering/model/format.h"
#include "lowering/model/graph_walk.h"

namespace torchrun::exported {

using Values = std::vector<Value*>;

// `body` inserts the program, between the checked leaves of the arguments and those of the result. The method's example
// has the shapes that the contract records, if it records all.
void AddNestedMethod(Loaded& loaded, const std::string& name, std::shared_ptr<const Contract> contract,
                     const std::function<Values(torch::jit::Graph&, const Values&)>& body);

}  // namespace torchrun::exported
