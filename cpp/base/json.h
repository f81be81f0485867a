#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace torchrun {

using Json = nlohmann::ordered_json;

// A file name need not be UTF-8, and must not cost the user the report.
inline std::string Dump(const Json& document, int indent = -1) {
  return document.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace torchrun
