// A plan's file, mapped so that processes share its weights.
//
// A mapping shows whatever is later written over the file. So each call is bracketed by a look at the file's times, and
// reading a part that was cut off gives zeros in place of SIGBUS. Either way the call fails, and so do all later ones.
#pragma once

#include <atomic>
#include <mutex>
#include <string_view>

#include "base/error.h"
#include "base/held_file.h"
#include "base/plan_header.h"

namespace torchrun::plan {

Error DamagedPlan(const std::string& path, const std::string& fault);

class MappedFile {
 public:
  // Checks the header and the checksum.
  MappedFile(const std::string& path, int threads);
  ~MappedFile();

  const std::string& path() const { return path_; }
  const PlanHeader& header() const { return header_; }
  std::string_view bytes() const { return {data_, header_.file_bytes}; }

  // Gives what `work` does, unless the file has been written over before it ended.
  template <typename Work>
  auto WhileUnchanged(const Work& work) const {
    const HeldFile::Times before = RequireSameContent();
    try {
      auto result = work();
      RequireUnwrittenSince(before);
      return result;
    } catch (...) {
      RequireUnwrittenSince(before);  // that would be the real cause
      throw;
    }
  }

  struct Guard;

 private:
  void CheckHeader() const;
  bool HasItsChecksum() const;
  HeldFile::Times RequireSameContent() const;
  void RequireUnwrittenSince(const HeldFile::Times& before) const;
  [[noreturn]] void Spoil() const;

  const std::string path_;
  const HeldFile file_;
  const int threads_;
  PlanHeader header_;
  const char* data_ = nullptr;
  Guard* guard_ = nullptr;
  mutable std::mutex verifying_;
  mutable std::atomic<int64_t> verified_at_ = -1;  // the file's time of change
};

}  // namespace torchrun::plan
