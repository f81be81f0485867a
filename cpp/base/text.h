#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace torchrun {

std::string Format(const char* format, ...) __attribute__((format(printf, 1, 2)));
std::vector<std::string> Split(std::string_view text, char separator);
std::string Join(const std::vector<std::string>& parts, std::string_view separator);
std::string Trim(std::string_view text);
bool Contains(std::string_view text, std::string_view part);
bool StartsWith(std::string_view text, std::string_view prefix);
bool EndsWith(std::string_view text, std::string_view suffix);

// These take the whole text, or give nothing.
std::optional<int64_t> ParseInteger(std::string_view text);
std::optional<double> ParseReal(const std::string& text);

// The content of a file, without a byte-order mark, or nothing if it cannot be read.
std::optional<std::string> ReadText(const std::string& path);

}  // namespace torchrun
