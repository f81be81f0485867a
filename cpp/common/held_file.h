// A file that is kept open, so that it can be read again after it has been deleted or replaced.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>
#include <string>

namespace torchrun {

class HeldFile {
 public:
  explicit HeldFile(const std::string& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    fstat(descriptor_, &opened_);
  }
  HeldFile(const HeldFile&) = delete;
  ~HeldFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  uint64_t size() const { return opened_.st_size; }
  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

  bool IsUnchanged() const {
    struct stat now;
    return descriptor_ >= 0 && stat(path().c_str(), &now) == 0 && now.st_size == opened_.st_size &&
           now.st_mtim.tv_sec == opened_.st_mtim.tv_sec && now.st_mtim.tv_nsec == opened_.st_mtim.tv_nsec;
  }

 private:
  const int descriptor_;
  struct stat opened_ = {};
};

}  // namespace torchrun
