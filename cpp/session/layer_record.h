#pragma once

#include "base/json.h"
#include "kernels/tasks.h"

namespace torchrun {

// A layer as it first ran.
struct LayerRecord {
  std::string name, operation, kernel;
  std::vector<int64_t> shape;
  kernels::Split split;
  std::vector<std::pair<const char*, int64_t>> sizes;
  int64_t calls = 1;

  Json Describe() const {
    Json named = Json::object();
    for (const auto& [key, size] : sizes) named[key] = size;
    return {{"name", name},       {"operation", operation}, {"kernel", kernel},
            {"shape", shape},     {"sizes", named},         {"calls", calls},
            {"work", split.work}, {"tasks", split.tasks},   {"balance", split.balance}};
  }
};

}  // namespace torchrun
