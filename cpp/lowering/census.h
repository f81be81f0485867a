// What really ran in one call: the kernel of each layer, and the operators that were left to libtorch.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "kernels/tasks.h"

namespace torchrun {

struct Census {
  struct Entry {
    std::string name, operation, kernel;
    std::vector<int64_t> shape;
    kernels::Split split;
  };

  static Census Of(const std::function<void()>& call);
  // The one that this thread is taking, if any.
  static Census* Current();

  std::vector<Entry> layers;
  std::set<const void*> counted;                    // a layer in a loop is entered once
  std::map<std::string, int64_t> left_to_libtorch;  // calls, without those that only make a view
};

}  // namespace torchrun
