// The directory and checksums of a zip archive. libtorch's reader gives neither, and checks no checksum.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "common/error.h"
#include "common/held_file.h"

namespace torchrun {

uint32_t Crc32(std::string_view bytes, uint32_t so_far = 0);
Error Damaged(const std::string& path, const std::string& detail);

class Zip {
 public:
  struct Member {
    uint64_t header_offset, size, stored_size;
    uint32_t crc;
    bool is_compressed;
  };

  explicit Zip(const std::string& path) : Zip(path, std::make_shared<HeldFile>(path)) {}
  // `path` is then only for messages.
  Zip(const std::string& path, std::shared_ptr<const HeldFile> file);

  const std::string& path() const { return path_; }
  const HeldFile& file() const { return *file_; }
  // By their names within the one folder that PyTorch puts them in, if there is one.
  const std::map<std::string, Member>& members() const { return members_; }
  bool Has(const std::string& name) const { return members_.count(name); }

  // These two take a member that is not compressed.
  void Read(const Member& member, void* to) const;
  uint32_t CrcOf(const Member& member) const;
  // An archive with that member alone, as it is stored, in the layout that libtorch's reader inflates. Under 4 GiB.
  std::string AsPyTorchArchive(const Member& member, const std::string& name) const;

 private:
  void ReadAt(uint64_t offset, void* to, uint64_t size) const;
  std::string BytesAt(uint64_t offset, uint64_t size) const;
  std::string ReadDirectory() const;
  uint64_t DataOffset(const Member& member) const;

  const std::string path_;
  const std::shared_ptr<const HeldFile> file_;
  const uint64_t size_;
  std::map<std::string, Member> members_;
};

}  // namespace torchrun
