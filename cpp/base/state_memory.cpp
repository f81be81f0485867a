#include "base/state_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

namespace torchrun {

bool AreZeros(const void* data, size_t bytes) {
  const auto* first = static_cast<const char*>(data);
  return bytes == 0 || (*first == 0 && std::memcmp(first, first + 1, bytes - 1) == 0);
}

std::shared_ptr<void> CopySparsely(const void* source, size_t bytes) {
  constexpr size_t kSmallestPage = 4096;
  void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  const std::shared_ptr<void> copy(pages, [bytes](void* own) { munmap(own, bytes); });
  madvise(pages, bytes, MADV_NOHUGEPAGE);
  for (size_t at = 0; source && at < bytes; at += kSmallestPage) {
    const char* const from = static_cast<const char*>(source) + at;
    const size_t count = std::min(kSmallestPage, bytes - at);
    if (!AreZeros(from, count)) std::memcpy(static_cast<char*>(pages) + at, from, count);
  }
  return copy;
}

void Counters::Note(void* data, size_t bytes) {
  if (bytes == 0 || bytes > sizeof(Counter::content)) return;
  noted_.push_back({data, bytes, {}});
  std::memcpy(noted_.back().content, data, bytes);
}

void Counters::Restore() const {
  for (const Counter& counter : noted_) std::memcpy(counter.data, counter.content, counter.bytes);
}

}  // namespace torchrun
