#include "library/snapshot.h"

#include <c10/core/CPUAllocator.h>
#include <c10/util/ScopeExit.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <cstring>
#include <mutex>

namespace torchrun {
namespace {

constexpr size_t kLeastMappedBytes = 32 << 10;  // fewer are compared sooner than Linux is asked
constexpr size_t kEntriesAtOnce = 2048;

size_t PageBytes() {
  static const size_t bytes = sysconf(_SC_PAGESIZE);
  return bytes;
}

char* PageOf(const char* address) {
  return const_cast<char*>(address - reinterpret_cast<uintptr_t>(address) % PageBytes());
}

// A file in memory that has these bytes at this offset, or -1. Old C libraries have no memfd_create().
int FileWith(const char* data, size_t size, size_t offset) {
  rlimit largest;
  if (getrlimit(RLIMIT_FSIZE, &largest) != 0 || largest.rlim_cur < offset + size) return -1;
  const int file = syscall(SYS_memfd_create, "torchpkg-weights", /*MFD_CLOEXEC*/ 1);
  for (size_t done = 0; file >= 0 && done < size;) {
    const ssize_t written = pwrite(file, data + done, size - done, offset + done);
    if (written <= 0) {
      close(file);
      return -1;
    }
    done += written;
  }
  return file;
}

// Sandboxes and emulators may give a map of pages that says nothing.
bool PageMapTellsWrites() {
  const int file = FileWith("x", 1, 0);
  void* const page = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
  close(file);
  if (page == MAP_FAILED) return false;
  *static_cast<volatile char*>(page) = 'y';
  uint64_t entry;
  const bool tells = PageMap().Read(static_cast<char*>(page), 1, &entry) && PageMap::IsWritten(entry);
  munmap(page, 1);
  return tells;
}

}  // namespace

bool PageMap::Read(const char* first, size_t pages, uint64_t* entries) {
  if (!file_) file_.emplace("/proc/self/pagemap");
  const ssize_t bytes = pages * sizeof *entries;
  const off_t offset = reinterpret_cast<uintptr_t>(first) / PageBytes() * sizeof *entries;
  return pread(file_->descriptor(), entries, bytes, offset) == bytes;
}

// The bits are those of Linux's Documentation/admin-guide/mm/pagemap.rst.
bool PageMap::IsWritten(uint64_t entry) {
  const bool is_present = entry >> 63 & 1, is_swapped = entry >> 62 & 1, is_of_file = entry >> 61 & 1;
  return is_swapped || (is_present && !is_of_file);
}

// Owns a storage's memory from when its pages are a file's, and gives the allocator ordinary ones back.
struct Snapshot::Remapped {
  static void Delete(void* context) { delete static_cast<Remapped*>(context); }

  void EndSharing() {
    if (const auto earlier = snapshot.lock()) earlier->shares_pages_ = false;
  }

  ~Remapped() {
    EndSharing();
    mmap(first_page, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  }

  char* first_page;
  size_t bytes;
  at::DataPtr memory = {};
  std::weak_ptr<Snapshot> snapshot = {};
};

Snapshot::Snapshot(const c10::Storage& storage)
    : storage_(storage),
      data_(static_cast<const char*>(storage.data())),
      size_(storage.nbytes()),
      first_page_(PageOf(data_ + PageBytes() - 1)),
      end_of_pages_(PageOf(data_ + size_)) {}

std::shared_ptr<const Snapshot> Snapshot::Of(const c10::Storage& storage) {
  static const bool can_ask_linux = PageMapTellsWrites();
  static std::mutex mutex;  // threads may optimise modules that share weights
  const std::lock_guard lock(mutex);
  auto* remapped = storage.data_ptr().cast_context<Remapped>(Remapped::Delete);
  if (remapped) {
    PageMap pages;
    if (const auto earlier = remapped->snapshot.lock(); earlier && !earlier->Differs(pages)) return earlier;
    remapped->EndSharing();
  }
  const auto made = std::make_shared<Snapshot>(storage);
  // Any other memory is the program's own, and may be a mapping that it relies on.
  const bool is_libtorchs =
      remapped || storage.data_ptr().get_deleter() == c10::GetDefaultCPUAllocator()->raw_deleter();
  const bool is_large = made->first_page_ + kLeastMappedBytes <= made->end_of_pages_;
  if (can_ask_linux && is_libtorchs && is_large && made->MapCopyInPlace()) {
    if (!remapped) {
      remapped = new Remapped{made->first_page_, static_cast<size_t>(made->end_of_pages_ - made->first_page_)};
      void* const data = const_cast<char*>(made->data_);
      remapped->memory = storage.set_data_ptr({data, remapped, Remapped::Delete, at::kCPU});
    }
    remapped->snapshot = made;
  } else {
    char* const copy = new char[made->size_];
    made->copy_.reset(copy, std::default_delete<char[]>());
    std::copy_n(made->data_, made->size_, copy);
  }
  return made;
}

bool Snapshot::MapCopyInPlace() {
  const size_t offset = data_ - PageOf(data_), bytes = offset + size_;
  const int file = FileWith(data_, size_, offset);
  const auto closer = c10::make_scope_exit([&] { close(file); });
  void* const mapped = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, file, 0);
  if (mapped == MAP_FAILED) return false;
  copy_.reset(static_cast<const char*>(mapped) + offset, [=](const char*) { munmap(mapped, bytes); });
  shares_pages_ = mmap(first_page_, end_of_pages_ - first_page_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file,
                       first_page_ - PageOf(data_)) != MAP_FAILED;
  return shares_pages_;
}

bool Snapshot::DiffersIn(const char* begin, const char* end) const {
  return begin != end && std::memcmp(begin, copy_.get() + (begin - data_), end - begin) != 0;
}

std::optional<bool> Snapshot::WrittenPagesDiffer(PageMap& pages) const {
  uint64_t entries[kEntriesAtOnce];
  for (const char* page = first_page_; page < end_of_pages_;) {
    const size_t count = std::min<size_t>(kEntriesAtOnce, (end_of_pages_ - page) / PageBytes());
    if (!pages.Read(page, count, entries)) return std::nullopt;
    for (size_t i = 0, bytes = PageBytes(); i < count; ++i, page += bytes) {
      if (PageMap::IsWritten(entries[i]) && DiffersIn(page, page + bytes)) return true;
    }
  }
  return false;
}

bool Snapshot::Differs(PageMap& pages) const {
  if (storage_.data() != data_ || storage_.nbytes() != size_) return true;
  const std::optional<bool> pages_differ = shares_pages_ ? WrittenPagesDiffer(pages) : std::nullopt;
  // Another thread may have taken a newer snapshot meanwhile.
  if (!pages_differ || !shares_pages_) return DiffersIn(data_, data_ + size_);
  return *pages_differ || DiffersIn(data_, first_page_) || DiffersIn(end_of_pages_, data_ + size_);
}

}  // namespace torchrun
