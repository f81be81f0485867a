#include "reader/zip_directory.h"

#include <zlib/unzip.h>

#include <cstdio>

namespace torchrun {
namespace {

constexpr uint64_t kMostDirectoryBytes = 256 << 20;
constexpr uint64_t kEntryBytes = 46;       // of the directory, before the member's name
constexpr uint64_t kMostDeflation = 1032;  // the most that the method can reach
constexpr int kEncryptedFlag = 1;

// A position in a held file. The descriptor's own would be shared with other threads.
struct Cursor {
  const HeldFile& file;
  uint64_t position = 0;
};

ssize_t ReadAtCursor(void* cookie, char* to, size_t count) {
  Cursor& cursor = *static_cast<Cursor*>(cookie);
  const ssize_t read = pread(cursor.file.descriptor(), to, count, cursor.position);
  if (read > 0) cursor.position += read;
  return read;
}

int MoveCursor(void* cookie, off64_t* offset, int whence) {
  Cursor& cursor = *static_cast<Cursor*>(cookie);
  const int64_t target = (whence == SEEK_END ? cursor.file.size() : whence == SEEK_CUR ? cursor.position : 0) + *offset;
  if (target < 0) return -1;
  *offset = cursor.position = target;
  return 0;
}

// minizip reads a field at a time, so it is given a buffered stream. Null if it finds no end of an archive.
unzFile OpenWithMinizip(Cursor& cursor) {
  FILE* const stream = fopencookie(&cursor, "r", {ReadAtCursor, /*write=*/nullptr, MoveCursor, /*close=*/nullptr});
  if (!stream) throw std::bad_alloc();
  zlib_filefunc64_def functions;
  fill_fopen64_filefunc(&functions);
  functions.opaque = stream;
  functions.zopen64_file = [](void* opaque, const void*, int) { return opaque; };
  return unzOpen2_64(nullptr, &functions);
}

std::optional<uint64_t> OffsetOfCurrentData(unzFile archive) {
  const int status = unzOpenCurrentFile2(archive, nullptr, nullptr, /*raw=*/1);
  if (status == UNZ_INTERNALERROR) throw std::bad_alloc();
  if (status != UNZ_OK) return std::nullopt;
  return unzGetCurrentFileZStreamPos64(archive);
}

}  // namespace

std::vector<Zip::Member> ReadZipDirectory(const HeldFile& file, const std::string& path) {
  Cursor cursor{file};
  const std::unique_ptr<void, int (*)(unzFile)> archive(OpenWithMinizip(cursor), unzClose);
  if (!archive) throw Damaged(path, "it is cut short, or the end of the archive is garbled");
  unz_global_info64 whole;
  unzGetGlobalInfo64(archive.get(), &whole);

  std::vector<Zip::Member> members;
  std::string name_buffer(UINT16_MAX, '\0');
  const uint64_t file_bytes = file.size();
  uint64_t directory_bytes = 0;
  for (uint64_t i = 0; i < whole.number_entry; ++i) {
    unz_file_info64 entry;
    if ((i == 0 ? unzGoToFirstFile : unzGoToNextFile)(archive.get()) != UNZ_OK ||
        unzGetCurrentFileInfo64(archive.get(), &entry, name_buffer.data(), UINT16_MAX, nullptr, 0, nullptr, 0) !=
            UNZ_OK)
      throw Damaged(path, "its directory is garbled");
    directory_bytes += kEntryBytes + entry.size_filename + entry.size_file_extra + entry.size_file_comment;
    if (directory_bytes > kMostDirectoryBytes) throw Damaged(path, "its directory is larger than the limit of 256 MiB");
    if (entry.flag & kEncryptedFlag) throw BadInput(path + " is encrypted.", "Unpack it first.", code::kNotAModel);

    const std::string name = name_buffer.substr(0, entry.size_filename);
    const uint64_t size = entry.uncompressed_size, stored_size = entry.compressed_size;
    const bool is_compressed = entry.compression_method != 0;
    if (stored_size > file_bytes || (is_compressed ? size / kMostDeflation > stored_size : size != stored_size))
      throw Damaged(path, "the size of " + name.substr(0, 200) + " is wrong");
    if (EndsWith(name, "/")) continue;
    const bool is_known = !is_compressed || entry.compression_method == Z_DEFLATED;
    const auto offset = is_known ? OffsetOfCurrentData(archive.get()) : std::nullopt;
    members.push_back({name, offset, size, stored_size, static_cast<uint32_t>(entry.crc), is_compressed});
  }
  return members;
}

}  // namespace torchrun
