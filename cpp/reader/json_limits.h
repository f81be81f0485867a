// Parsed JSON takes many times the memory of its text, so the limits on a program are enforced on the text.
#pragma once

#include <string>

#include "reader/zip.h"

namespace torchrun::exported {

// Text that is safe to parse. The constructors throw Error past a limit, and std::bad_alloc if the parsed text would
// not fit in memory. Bad syntax passes.
class CheckedJson {
 public:
  // `path` is for messages.
  CheckedJson(std::string text, const std::string& path);
  // The member is checked before it is read into memory.
  CheckedJson(const Zip& zip, const Zip::Member& member);

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace torchrun::exported
