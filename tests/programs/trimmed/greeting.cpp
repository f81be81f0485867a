#include <torch/library.h>

#include "small.h"

const std::string kGreeting = "set up as the library loads";

TORCH_LIBRARY_IMPL(_, PrivateUse3, m) { m.fallback(torch::CppFunction::makeFallthrough()); }
