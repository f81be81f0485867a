// The memory of a model's state, whether libtorch or a plan holds it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace torchrun {

// A smaller tensor is copied as any other.
constexpr size_t kLeastSparseBytes = 1 << 16;

// A copy whose pages of zeros take no memory until they are written, as the unused part of a cache should not.
// With no source, it is all zeros.
std::shared_ptr<void> CopySparsely(const void* source, size_t bytes);
bool AreZeros(const void* data, size_t bytes);

// The positions that a model counts in its state, as they were before a call. One that finds its cache full may have
// moved them on already.
class Counters {
 public:
  // Of a tensor of whole numbers without gaps. A large one is no counter, and is left out.
  void Note(void* data, size_t bytes);
  void Restore() const;
  void Clear() { noted_.clear(); }

 private:
  struct Counter {
    void* data;
    size_t bytes;
    char content[64];
  };
  std::vector<Counter> noted_;
};

}  // namespace torchrun
