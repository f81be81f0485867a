// The members of a zip archive, through zlib. libtorch's reader gives neither their directory nor their checksums.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <streambuf>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/held_file.h"
#include "reader/crc32.h"

namespace torchrun {

Error Damaged(const std::string& path, const std::string& detail);

// Several threads may read members at once.
class Zip {
 public:
  struct Member {
    std::string name;
    std::optional<uint64_t> offset;  // of its data; none if its header is garbled, or its compression is unknown
    uint64_t size, stored_size;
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

  // Writes the member's `size` bytes, inflated if need be. It does not check their checksum.
  void Read(const Member& member, void* to) const;
  std::string Read(const Member& member) const;
  // These two hold only a piece at a time: a member may be a thousand times the size of the file.
  std::unique_ptr<std::streambuf> Stream(const Member& member) const;
  uint32_t CrcOf(const Member& member) const;

 private:
  const std::string path_;
  const std::shared_ptr<const HeldFile> file_;
  std::map<std::string, Member> members_;
};

}  // namespace torchrun
