#include "base/json_file.h"

#include <filesystem>

#include "base/error.h"

namespace torchrun {

Json ReadJsonFile(const std::string& path, const char* what, size_t most_mib, const char* cure) {
  constexpr int kMostNesting = 16;
  std::error_code unreadable;
  const auto size = std::filesystem::file_size(path, unreadable);
  if (!unreadable && size > most_mib << 20) throw BadInput(path + Format(" is larger than %zu MiB.", most_mib), cure);
  const auto text = unreadable ? std::nullopt : ReadText(path);
  if (!text) throw BadInput(Format("Cannot read the %s ", what) + path + ".", "Check the path.");
  if (Contains(*text, std::string_view("\0", 1))) throw BadInput(path + " is not UTF-8 text.", "Save it as UTF-8.");
  const auto limit_nesting = [&](int depth, Json::parse_event_t, Json&) {
    if (depth > kMostNesting) throw BadInput(path + Format(" is nested more than %d deep.", kMostNesting), cure);
    return true;
  };
  try {
    return Json::parse(*text, limit_nesting, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string said = error.what();
    throw BadInput(path + " is not JSON:" + said.substr(said.find(']') + 1), cure);
  }
}

}  // namespace torchrun
