#include "cli/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace torchrun {
namespace {

namespace fs = std::filesystem;

using FileParts = std::vector<std::string_view>;

int standard_output = STDOUT_FILENO;

int CheckedCall(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

class OpenFile {
 public:
  explicit OpenFile(int descriptor) : descriptor_(CheckedCall(descriptor)) {}
  OpenFile(const OpenFile&) = delete;
  ~OpenFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  int descriptor() const { return descriptor_; }

  // NFS tells of a full disk only as the file is closed.
  void WriteAndClose(const FileParts& parts) {
    for (std::string_view rest : parts) {
      while (!rest.empty()) {
        const ssize_t written = write(descriptor_, rest.data(), rest.size());
        if (written < 0 && errno != EINTR) CheckedCall(-1);
        if (written > 0) rest.remove_prefix(written);
      }
    }
    CheckedCall(close(std::exchange(descriptor_, -1)));
  }

 private:
  int descriptor_;
};

// The number in /proc/self/fd/N, to which /dev/stdout and /dev/fd/N lead.
std::optional<int> DescriptorNamed(const fs::path& path) {
  std::error_code ignored;
  if (!fs::equivalent(path.parent_path(), "/proc/self/fd", ignored)) return std::nullopt;
  const auto number = ParseInteger(path.filename().native());
  if (!number) return std::nullopt;
  return *number == STDOUT_FILENO ? standard_output : *number;
}

// The last link may lead to nothing yet.
fs::path EndOfLinks(fs::path path) {
  while (!DescriptorNamed(path) && fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

// As after `--trace FILE > FILE`, where a new file of that name would lose the report.
std::optional<int> StreamThatIs(const struct stat& file) {
  for (int descriptor : {standard_output, STDERR_FILENO}) {
    struct stat stream;
    if (fstat(descriptor, &stream) == 0 && stream.st_dev == file.st_dev && stream.st_ino == file.st_ino)
      return descriptor;
  }
  return std::nullopt;
}

bool HasAccessList(const fs::path& path) { return getxattr(path.c_str(), "system.posix_acl_access", nullptr, 0) > 0; }

void WriteInPlace(const fs::path& path, bool is_regular, const FileParts& parts) {
  OpenFile file(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  if (is_regular) {
    off_t size = 0;
    for (std::string_view part : parts) size += part.size();
    // A full disk is to show before the earlier content is gone.
    if (fallocate(file.descriptor(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 && (errno == ENOSPC || errno == EDQUOT))
      CheckedCall(-1);
    CheckedCall(ftruncate(file.descriptor(), size));
  }
  file.WriteAndClose(parts);
}

void WriteAndRename(const fs::path& path, const struct stat* earlier, const FileParts& parts) {
  const fs::path unfinished = path.parent_path() / Format(".torchrun-%d-%08x", getpid(), std::random_device()());
  OpenFile file(open(unfinished.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, earlier ? 0600 : 0666));
  try {
    if (earlier) {
      fremovexattr(file.descriptor(), "system.posix_acl_access");  // one that the folder hands down
      CheckedCall(fchown(file.descriptor(), earlier->st_uid, earlier->st_gid));
      CheckedCall(fchmod(file.descriptor(), earlier->st_mode & 0777));
    }
    file.WriteAndClose(parts);
    CheckedCall(rename(unfinished.c_str(), path.c_str()));
  } catch (...) {
    unlink(unfinished.c_str());
    throw;
  }
}

void WriteByKind(const fs::path& named, const FileParts& parts) {
  struct stat earlier;
  const bool exists = stat(named.c_str(), &earlier) == 0;
  if (!exists && errno != ENOENT) CheckedCall(-1);  // such as a loop of links
  const fs::path path = EndOfLinks(named);
  std::optional<int> descriptor = DescriptorNamed(path);
  if (exists && !descriptor) descriptor = StreamThatIs(earlier);
  if (descriptor) return OpenFile(dup(*descriptor)).WriteAndClose(parts);
  if (!exists) return WriteAndRename(path, nullptr, parts);

  const bool is_regular = S_ISREG(earlier.st_mode);
  if (is_regular && earlier.st_nlink == 1 && !HasAccessList(path)) {
    CheckedCall(access(path.c_str(), W_OK));
    try {
      return WriteAndRename(path, &earlier, parts);
    } catch (const std::system_error& error) {
      // The file can be written but not replaced: it is another user's, or mounted, or in a read-only folder.
      const auto causes = {EPERM, EINVAL, ENOTSUP, EBUSY, EACCES, EROFS};
      if (!std::count(causes.begin(), causes.end(), error.code().value())) throw;
    }
  }
  WriteInPlace(named, is_regular, parts);
}

}  // namespace

void SetStandardOutput(int descriptor) { standard_output = descriptor; }

void WriteFile(const std::string& path, const FileParts& parts) {
  const auto on_closed_pipe = std::signal(SIGPIPE, SIG_IGN);
  std::error_code failure;
  try {
    WriteByKind(path, parts);
  } catch (const std::system_error& error) {
    failure = error.code();
  }
  std::signal(SIGPIPE, on_closed_pipe);
  if (failure) {
    throw Failed("Cannot write " + path + ": " + failure.message() + ".",
                 "Check that path, its permissions and the free space.");
  }
}

}  // namespace torchrun
