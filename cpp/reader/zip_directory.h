// The directory of a zip archive, as zlib's minizip parses it.
#pragma once

#include <vector>

#include "reader/zip.h"

namespace torchrun {

// Its files, with their full names. Folders are left out. `path` is for messages.
std::vector<Zip::Member> ReadZipDirectory(const HeldFile& file, const std::string& path);

}  // namespace torchrun
