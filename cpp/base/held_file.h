// A file that is kept open, so that it can be read again after it has been deleted or replaced.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <string>

namespace torchrun {

class HeldFile {
 public:
  explicit HeldFile(const std::string& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {}
  HeldFile(const HeldFile&) = delete;
  ~HeldFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  uint64_t size() const { return Status().st_size; }
  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

  // A write changes it, whatever date the writer sets. So do deleting, renaming and chmod, which leave the content.
  std::array<int64_t, 3> Stamp() const {
    const struct stat status = Status();
    return {status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  }

  struct Times {
    int64_t written_ns, changed_ns;  // the second is the stamp's
  };
  Times CurrentTimes() const {
    const struct stat status = Status();
    const auto ns = [](const timespec& time) {
      return static_cast<int64_t>(time.tv_sec * 1'000'000'000ull + time.tv_nsec);
    };
    return {ns(status.st_mtim), ns(status.st_ctim)};
  }

 private:
  struct stat Status() const {
    struct stat status = {};
    fstat(descriptor_, &status);
    return status;
  }

  const int descriptor_;
};

}  // namespace torchrun
