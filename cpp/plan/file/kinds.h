#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

// One whose fields are yet to be read. Null if none has that name.
KindPtr BlankKind(std::string_view name);

}  // namespace torchrun::plan
