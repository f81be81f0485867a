// Tells whether a storage still holds the bytes that it did, however it may have been written to. libtorch's count of
// versions misses every write through a pointer, through .data(), or in inference mode.
//
// The bytes are compared with a copy. For a large storage, that would cost memory and time, so the copy is a file in
// memory, which is then mapped privately in the storage's place. Both then use the same pages until one is written to,
// and Linux tells which those are. Where it cannot, every byte is compared.
#pragma once

#include <c10/core/Storage.h>

#include <atomic>
#include <memory>
#include <optional>

#include "base/held_file.h"

namespace torchrun {

// Which pages of this process are its own, and no longer a file's. It serves one round of comparisons.
class PageMap {
 public:
  // One entry for each page. False if they cannot be read.
  bool Read(const char* first, size_t pages, uint64_t* entries);
  static bool IsWritten(uint64_t entry);

 private:
  std::optional<HeldFile> file_;
};

class Snapshot {
 public:
  // Of a storage on the CPU. Its address and content stay as they are.
  static std::shared_ptr<const Snapshot> Of(const c10::Storage& storage);
  explicit Snapshot(const c10::Storage& storage);

  bool Differs(PageMap& pages) const;

 private:
  struct Remapped;

  bool MapCopyInPlace();
  bool DiffersIn(const char* begin, const char* end) const;
  std::optional<bool> WrittenPagesDiffer(PageMap& pages) const;

  const c10::Storage storage_;
  const char* const data_;
  const size_t size_;
  char *first_page_, *end_of_pages_;  // those that the storage has to itself
  std::shared_ptr<const char> copy_;
  std::atomic<bool> shares_pages_ = false;
};

}  // namespace torchrun
