#include "reader/json_limits.h"

#include <sys/mman.h>

#include <istream>
#include <nlohmann/json.hpp>

#include "reader/program.h"

namespace torchrun::exported {
namespace {

constexpr size_t kMostValues = 100'000'000;
constexpr int kMostJsonDepth = 16 * kMostDepth;  // a graph within a graph takes some eight levels
constexpr size_t kParsedBytesPerValue = 128;
// Shorter text can hold neither too many operators nor too many values, and is not looked at.
constexpr size_t kLeastCheckedBytes = 4 << 20;

class ValueCounter final : public nlohmann::json::json_sax_t {
 public:
  explicit ValueCounter(const std::string& path) : path_(path) {}
  size_t parsed_bytes() const { return values_ * kParsedBytesPerValue + text_bytes_; }

  bool null() override { return Count(); }
  bool boolean(bool) override { return Count(); }
  bool number_integer(number_integer_t) override { return Count(); }
  bool number_unsigned(number_unsigned_t) override { return Count(); }
  bool number_float(number_float_t, const string_t&) override { return Count(); }
  bool binary(binary_t&) override { return Count(); }
  bool start_object(size_t) override { return Enter(); }
  bool start_array(size_t) override { return Enter(); }
  bool end_object() override { return Leave(); }
  bool end_array() override { return Leave(); }
  bool parse_error(size_t, const std::string&, const nlohmann::json::exception&) override { return false; }

  bool string(string_t& text) override {
    text_bytes_ += text.size();
    return Count();
  }

  bool key(string_t& name) override {
    text_bytes_ += name.size();
    if (name == "target" && ++operators_ > kMostNodes)
      throw Unsupported(path_, "has more than 1,000,000 operators", "Split the model.");
    return true;
  }

 private:
  bool Count() {
    if (++values_ > kMostValues)
      throw Unsupported(path_, "has more than 100,000,000 values of JSON", "Split the model.");
    return true;
  }

  bool Enter() {
    if (++depth_ > kMostJsonDepth)
      throw Unsupported(path_, Format("is nested more than %d deep", kMostDepth), "Flatten the model.");
    return Count();
  }

  bool Leave() {
    --depth_;
    return true;
  }

  const std::string& path_;
  size_t values_ = 0, operators_ = 0, text_bytes_ = 0;
  int depth_ = 0;
};

// `unread_bytes` is the memory that the text itself has yet to take.
template <typename Text>
void CheckLimits(Text& text, const std::string& path, size_t unread_bytes) {
  ValueCounter counter(path);
  nlohmann::json::sax_parse(text, &counter);
  // A parse that runs out of memory aborts the process, since freeing its half-made document allocates too.
  const size_t bytes = counter.parsed_bytes() + unread_bytes + 1;
  void* const room = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) throw std::bad_alloc();
  munmap(room, bytes);
}

}  // namespace

CheckedJson::CheckedJson(std::string text, const std::string& path) : text_(std::move(text)) {
  if (text_.size() >= kLeastCheckedBytes) CheckLimits(text_, path, /*unread_bytes=*/0);
}

CheckedJson::CheckedJson(const Zip& zip, const Zip::Member& member) {
  if (member.size >= kLeastCheckedBytes) {
    const auto pieces = zip.Stream(member);
    std::istream text(pieces.get());
    CheckLimits(text, zip.path(), member.size);
  }
  text_ = zip.Read(member);
}

}  // namespace torchrun::exported
