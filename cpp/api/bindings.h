#pragma once

#include <map>
#include <string>

namespace torchrun {

// For each function that `library` imports and has bound so far, the file name of the library
// that the dynamic linker bound it to. It is read from the running process.
std::map<std::string, std::string> BoundImports(const std::string& library);

// The file name of the library in which `library` would find this symbol, or "".
std::string Definer(const std::string& library, const std::string& symbol);

}  // namespace torchrun
