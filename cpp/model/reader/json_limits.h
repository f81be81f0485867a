// Parsed JSON takes many times the memory of its text, so the limits on a program are enforced on the text.
#pragma once

#include <istream>
#include <string>

namespace torchrun::exported {

// These throw Error past a limit, and std::bad_alloc if the parsed text would not fit in memory. Bad syntax passes.
// `path` is for messages.
void CheckJsonLimits(std::istream& text, const std::string& path);
void CheckJsonLimits(const std::string& text, const std::string& path);

// Shorter text can hold neither too many operators nor too many values, and is not looked at.
constexpr size_t kLeastCheckedJsonBytes = 4 << 20;

}  // namespace torchrun::exported
