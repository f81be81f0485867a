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
  ~BlobWriter();

  // Gives its offset. The same bytes are written once.
  uint64_t Add(const void* data, size_t bytes);
  // Writes the index, and then the header. It may be called again, with another index.
  void Finish(const std::string& index, bool needs_libtorch);

 private:
  void Write(const void* data, size_t bytes);
  void Pad(size_t least);
  [[noreturn]] void Fail() const;

  struct Checksum;

  const std::string path_;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  const std::unique_ptr<Checksum> checksum_;
  uint64_t end_ = sizeof(PlanHeader);
  std::map<std::array<uint64_t, 3>, uint64_t> offsets_;  // by hash and size
};

// Those at the offset that the index gives. A kernel may read kPanelSlack bytes past them.
const char* BlobIn(const MappedFile& file, const Json& offset, int64_t bytes);

}  // namespace torchrun::plan
