// The numbers in a plan's file, which lie between its header and its index.
#pragma once

#include <cstdio>
#include <map>

#include "plan/file/mapped_file.h"
#include "plan/file/spelling.h"

namespace torchrun::plan {

class BlobWriter {
 public:
  explicit BlobWriter(const std::string& path);

  // Gives its offset. The same bytes are written once.
  uint64_t Add(const void* data, size_t size);
  // Writes the index, and then the header. It may be called again, with another index.
  void Finish(const std::string& index, bool needs_libtorch);

 private:
  bool Holds(uint64_t offset, std::string_view bytes) const;
  void Write(std::string_view bytes);
  void Pad(size_t least);
  [[noreturn]] void Fail() const;

  const std::string path_;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  uint32_t checksum_ = 0;
  uint64_t end_ = sizeof(PlanHeader);
  std::multimap<std::pair<uint32_t, size_t>, uint64_t> offsets_;  // by checksum and size
};

// Those at the offset that the index gives. A kernel may read kPanelSlack bytes past them.
const char* BlobIn(const MappedFile& file, const Json& offset, int64_t bytes);

}  // namespace torchrun::plan
