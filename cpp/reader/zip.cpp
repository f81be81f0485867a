#include "reader/zip.h"

#include <zlib/zlib.h>

#include <algorithm>
#include <climits>

#include "reader/zip_directory.h"

namespace torchrun {
namespace {

// One member's content, in order from its start.
class MemberReader final : public std::streambuf {
 public:
  MemberReader(const Zip& zip, const Zip::Member& member) : zip_(zip), member_(member), left_(member.size) {
    if (!member.offset)
      throw member.is_compressed ? CannotInflate() : Damaged(zip.path(), "a member is not where its directory says");
    // The minus sign asks for bare deflate data, without zlib's header.
    if (member.is_compressed && inflateInit2(&inflater_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  MemberReader(const MemberReader&) = delete;
  ~MemberReader() override { inflateEnd(&inflater_); }

  // `count` must not go past the member's end.
  void Read(char* to, uint64_t count) {
    member_.is_compressed ? Inflate(to, count) : ReadStored(to, count);
    left_ -= count;
  }

  // Empty at the end.
  std::string_view NextPiece() {
    const size_t count = std::min(kPieceBytes, left_);
    Read(piece_, count);
    return {piece_, count};
  }

 private:
  static constexpr uint64_t kPieceBytes = 1 << 16;

  int_type underflow() override {
    const size_t count = NextPiece().size();
    setg(piece_, piece_, piece_ + count);
    return count ? traits_type::to_int_type(piece_[0]) : traits_type::eof();
  }

  void ReadStored(void* to, uint64_t count) {
    for (uint64_t done = 0; done < count;) {
      const ssize_t read =
          pread(zip_.file().descriptor(), static_cast<char*>(to) + done, count - done, *member_.offset + position_);
      if (read <= 0) throw Damaged(zip_.path(), "part of it cannot be read");
      done += read;
      position_ += read;
    }
  }

  void Inflate(char* to, uint64_t count) {
    inflater_.next_out = reinterpret_cast<Bytef*>(to);
    for (const Bytef* const end = inflater_.next_out + count; inflater_.next_out != end;) {
      if (inflater_.avail_in == 0) {
        inflater_.next_in = deflated_;
        inflater_.avail_in = std::min(kPieceBytes, member_.stored_size - position_);
        ReadStored(deflated_, inflater_.avail_in);
      }
      inflater_.avail_out = std::min<uint64_t>(end - inflater_.next_out, UINT_MAX);
      const int status = inflate(&inflater_, Z_NO_FLUSH);
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status != Z_OK && inflater_.next_out != end) throw CannotInflate();
    }
  }

  Error CannotInflate() const { return Damaged(zip_.path(), member_.name.substr(0, 200) + " cannot be unpacked"); }

  const Zip& zip_;
  const Zip::Member& member_;
  uint64_t left_;          // of its content
  uint64_t position_ = 0;  // within its data in the file
  z_stream inflater_ = {};
  Bytef deflated_[kPieceBytes];
  char piece_[kPieceBytes];
};

std::string CommonFolder(const std::vector<Zip::Member>& members) {
  if (members.empty()) return "";
  const std::string &first = members.front().name, folder = first.substr(0, first.find('/') + 1);
  const auto is_inside = [&](const Zip::Member& member) { return StartsWith(member.name, folder); };
  return std::all_of(members.begin(), members.end(), is_inside) ? folder : "";
}

}  // namespace

Error Damaged(const std::string& path, const std::string& detail) {
  return BadInput(path + " is damaged: " + detail + ".", "Copy or download it again.", code::kDamagedModel);
}

Zip::Zip(const std::string& path, std::shared_ptr<const HeldFile> file) : path_(path), file_(std::move(file)) {
  std::vector<Member> found = ReadZipDirectory(*file_, path);
  const size_t skipped = CommonFolder(found).size();
  for (Member& member : found) {
    member.name.erase(0, skipped);
    members_[member.name] = member;
  }
}

void Zip::Read(const Member& member, void* to) const {
  std::make_unique<MemberReader>(*this, member)->Read(static_cast<char*>(to), member.size);
}

std::string Zip::Read(const Member& member) const {
  std::string bytes(member.size, '\0');
  Read(member, bytes.data());
  return bytes;
}

std::unique_ptr<std::streambuf> Zip::Stream(const Member& member) const {
  return std::make_unique<MemberReader>(*this, member);
}

uint32_t Zip::CrcOf(const Member& member) const {
  const auto reader = std::make_unique<MemberReader>(*this, member);
  uint32_t crc = 0;
  for (std::string_view piece; !(piece = reader->NextPiece()).empty();) crc = Crc32(piece, crc);
  return crc;
}

}  // namespace torchrun
