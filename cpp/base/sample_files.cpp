#include "base/sample_files.h"

#include <algorithm>
#include <cctype>
#include <deque>
#include <filesystem>
#include <fstream>
#include <set>

#include "base/error.h"

namespace torchrun {
namespace {

using Path = std::filesystem::path;

constexpr size_t kMostSamples = 1'000'000, kMostDatasetEntries = 10'000'000;

std::string InLowerCase(std::string text) {
  for (char& each : text) each = static_cast<char>(std::tolower(static_cast<unsigned char>(each)));
  return text;
}

std::string SuffixOf(const Path& path) { return InLowerCase(path.extension()); }

std::string StemWithoutDigits(const Path& path) {
  std::string stem = path.stem();
  stem.erase(std::remove_if(stem.begin(), stem.end(), [](unsigned char each) { return std::isdigit(each); }),
             stem.end());
  return stem;
}

// Such as x.npy.gz, or an array that was saved to an open file.
bool IsArrayByAnotherName(const Path& path) {
  const std::string inner = SuffixOf(path.stem()), outer = SuffixOf(path);
  if ((inner == ".npy" || inner == ".npz") && std::set<std::string>{".gz", ".bz2", ".xz", ".zst", ".zip"}.count(outer))
    return true;
  std::string start(6, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return start == "\x93NUMPY";
}

bool MayHoldTensors(const Path& path) {
  static const std::set<std::string> suffixes = {".pt", ".pth", ".pkl", ".safetensors", ".bin", ".h5", ".mat"};
  return suffixes.count(SuffixOf(path));
}

Error Unconverted(const Path& path) {
  return BadInput(path.string() + " seems to be a sample, and only .npy and .npz files are run.",
                  "Save it with numpy.save() under such a name, or move it out of the data set.");
}

class SampleFinder {
 public:
  explicit SampleFinder(const Path& top) : top_(top), folders_{top} {}

  std::vector<std::string> Find() {
    // Links wait, so that a sample is named by its own place where it has one.
    while (!folders_.empty() || !linked_folders_.empty()) {
      std::deque<Path>& waiting = folders_.empty() ? linked_folders_ : folders_;
      const Path folder = waiting.front();
      waiting.pop_front();
      if (seen_.insert(std::filesystem::canonical(folder)).second) Read(folder);
    }
    if (names_.empty())
      throw BadInput(top_.string() + " has no .npy or .npz file.", "Save each sample with numpy.save().");
    RefuseUnconverted();
    std::sort(names_.begin(), names_.end());
    return std::move(names_);
  }

 private:
  void Read(const Path& folder) {
    std::set<Path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (++entries_ > kMostDatasetEntries)
        throw BadInput(top_.string() + " has over 10,000,000 files.", "Give the samples a folder of their own.");
      // macOS leaves a ._x.npy beside each x.npy.
      if (!StartsWith(entry.path().filename().native(), ".")) paths.insert(entry.path());
    }
    for (const Path& path : paths) Take(path);
  }

  void Take(const Path& path) {
    namespace fs = std::filesystem;
    const fs::file_status status = fs::status(path);
    if (!fs::exists(status))
      throw BadInput(path.string() + " is a link to nothing, so samples may be missing.", "Mend it, or remove it.");
    if (fs::is_directory(status)) {
      (fs::is_symlink(path) ? linked_folders_ : folders_).push_back(path);
    } else if (SuffixOf(path) == ".npy" || IsNpzName(path)) {
      if (!fs::is_regular_file(status))
        throw BadInput(path.string() + " is not a file that can be read.", "Remove it.");
      if (names_.size() == kMostSamples)
        throw BadInput(top_.string() + " has over 1,000,000 samples.", "Take a part of them.");
      names_.push_back(path.lexically_relative(top_));
    } else if (fs::is_regular_file(status)) {
      if (IsArrayByAnotherName(path)) throw Unconverted(path);
      if (MayHoldTensors(path)) other_tensors_.push_back(path);
    }
  }

  // 0007.pt among 0006.npy and 0008.npy is a sample. model.pt is not, and nor is the original of a 0007.npy.
  void RefuseUnconverted() const {
    if (other_tensors_.empty()) return;
    std::set<std::string> stems, patterns;
    for (const std::string& name : names_) stems.insert(Path(name).stem()), patterns.insert(StemWithoutDigits(name));
    for (const Path& path : other_tensors_) {
      if (patterns.count(StemWithoutDigits(path)) && !stems.count(path.stem())) throw Unconverted(path);
    }
  }

  const Path top_;
  std::deque<Path> folders_, linked_folders_;
  std::set<Path> seen_;
  size_t entries_ = 0;
  std::vector<std::string> names_;
  std::vector<Path> other_tensors_;
};

}  // namespace

bool IsNpzName(const std::string& path) { return SuffixOf(path) == ".npz"; }

std::vector<std::string> ListSamples(const std::string& folder) try {
  return SampleFinder(folder).Find();
} catch (const std::filesystem::filesystem_error& error) {
  const bool is_inside = !error.path1().empty() && error.path1() != folder;
  throw BadInput("Cannot read the data set " + folder + (is_inside ? " at " + error.path1().string() : "") + ": " +
                     error.code().message() + ".",
                 is_inside ? "Mend that, or move it out of the data set."
                           : "Name a folder with a .npy or .npz file for each sample.");
}

}  // namespace torchrun
