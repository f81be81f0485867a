#include "plan/file/mapped_file.h"

#include <sys/mman.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>
#include <vector>

#include "kernels/tasks.h"
#include "reader/crc32.h"

namespace torchrun::plan {

// In a list that only grows, so that a signal handler can walk it. One with no start is free.
struct MappedFile::Guard {
  std::atomic<const char*> start = nullptr;
  std::atomic<size_t> bytes = 0;
  std::atomic<bool> is_spoilt = false;
  Guard* next = nullptr;
};

namespace {

// Linux dates a write by its last timer tick, so one that follows another sooner than this may leave the same time.
constexpr std::chrono::milliseconds kLongestTick(12);

std::atomic<MappedFile::Guard*> guards = nullptr;
struct sigaction earlier_handler;

void OnBusError(int number, siginfo_t* details, void* context) {
  for (MappedFile::Guard* guard = guards; guard && details->si_code > 0; guard = guard->next) {
    char* const start = const_cast<char*>(guard->start.load());
    if (!start || reinterpret_cast<uintptr_t>(details->si_addr) - reinterpret_cast<uintptr_t>(start) >= guard->bytes)
      continue;
    guard->is_spoilt = true;
    if (mmap(start, guard->bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) return;
  }
  if (earlier_handler.sa_flags & SA_SIGINFO) return earlier_handler.sa_sigaction(number, details, context);
  if (earlier_handler.sa_handler != SIG_DFL && earlier_handler.sa_handler != SIG_IGN)
    return earlier_handler.sa_handler(number);
  sigaction(number, &earlier_handler, nullptr);
  raise(number);
}

MappedFile::Guard* GuardFor(const char* start, size_t bytes) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (!guards) {
    struct sigaction action = {};
    action.sa_sigaction = OnBusError;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGBUS, &action, &earlier_handler);
  }
  MappedFile::Guard* guard = guards;
  while (guard && guard->start) guard = guard->next;
  if (!guard) {
    guard = new MappedFile::Guard;
    guard->next = guards;
    guards = guard;
  }
  guard->is_spoilt = false;
  guard->bytes = bytes;
  guard->start = start;
  return guard;
}

void AwaitNextTick(int64_t changed_ns) {
  const auto age = std::chrono::system_clock::now().time_since_epoch() - std::chrono::nanoseconds(changed_ns);
  if (age > -kLongestTick && age < kLongestTick) std::this_thread::sleep_for(kLongestTick - age);
}

}  // namespace

Error DamagedPlan(const std::string& path, const std::string& fault) {
  return BadInput(path + " is damaged: " + fault + ".", "Copy it again, or make it anew with `torchpkg optimize`.",
                  code::kDamagedModel);
}

MappedFile::MappedFile(const std::string& path, int threads) : path_(path), file_(path), threads_(threads) {
  if (file_.descriptor() < 0)
    throw BadInput("Cannot read " + path + ": " + std::strerror(errno) + ".", "Check the path.");
  const HeldFile::Times times = file_.CurrentTimes();
  AwaitNextTick(times.changed_ns);
  if (pread(file_.descriptor(), &header_, sizeof header_, 0) != sizeof header_)
    throw DamagedPlan(path, "it is cut short");
  CheckHeader();
  void* const data = mmap(nullptr, header_.file_bytes, PROT_READ, MAP_SHARED | MAP_POPULATE, file_.descriptor(), 0);
  if (data == MAP_FAILED && errno == ENOMEM) throw std::bad_alloc();
  if (data == MAP_FAILED)
    throw BadInput("Cannot map " + path + ": " + std::strerror(errno) + ".", "Copy it to a local disk.");
  data_ = static_cast<const char*>(data);
  guard_ = GuardFor(data_, header_.file_bytes);
  verified_at_ = times.changed_ns;
  if (HasItsChecksum()) return;
  guard_->start = nullptr;
  munmap(data, header_.file_bytes);
  throw DamagedPlan(path, "its checksum is wrong");
}

MappedFile::~MappedFile() {
  guard_->start = nullptr;
  munmap(const_cast<char*>(data_), header_.file_bytes);
}

void MappedFile::CheckHeader() const {
  if (header_.magic == PlanHeader::kMagic && header_.format > PlanHeader::kFormat) {
    throw BadInput(Format("%s is a plan of format %u, and this runner reads up to format %u.", path_.c_str(),
                          header_.format, PlanHeader::kFormat),
                   "Upgrade torchpkg and run `torchpkg upgrade`, or make the plan with this SDK.",
                   code::kUnsupportedModel);
  }
  if (header_.magic != PlanHeader::kMagic || header_.format == 0 || header_.needs_libtorch > 1 ||
      header_.unused != PlanHeader().unused || header_.index_offset < sizeof header_ ||
      header_.index_offset >= header_.file_bytes)
    throw DamagedPlan(path_, "its header is garbled");
  if (const uint64_t size = file_.size(); size != header_.file_bytes)
    throw DamagedPlan(path_, std::string(size < header_.file_bytes ? "it is cut short: " : "") + "it has " +
                                 std::to_string(size) + " bytes, not " + std::to_string(header_.file_bytes));
}

bool MappedFile::HasItsChecksum() const {
  constexpr int64_t kPieceBytes = 1 << 20;
  const std::string_view rest = bytes().substr(sizeof header_);
  std::vector<uint32_t> pieces(kernels::DivideUp(rest.size(), kPieceBytes));
  const auto piece = [&](int64_t number) { return rest.substr(number * kPieceBytes, kPieceBytes); };
  ForEachBlock(kernels::Context{nullptr, threads_, nullptr}, {static_cast<int64_t>(pieces.size())}, {1}, rest.size(),
               [&](kernels::Range own, kernels::Range) {
                 for (int64_t number = own.begin; number < own.end; ++number) pieces[number] = Crc32(piece(number));
               });
  uint32_t checksum = 0;
  for (size_t number = 0; number < pieces.size(); ++number)
    checksum = JoinCrc32(checksum, pieces[number], piece(number).size());
  return checksum == header_.checksum && !guard_->is_spoilt;
}

// Renaming, deleting, chmod and touch change the time too, so the content decides.
HeldFile::Times MappedFile::RequireSameContent() const {
  const HeldFile::Times times = file_.CurrentTimes();
  if (guard_->is_spoilt) Spoil();
  if (times.changed_ns == verified_at_) return times;
  const std::lock_guard lock(verifying_);
  if (times.changed_ns == verified_at_) return times;
  AwaitNextTick(times.changed_ns);
  if (!HasItsChecksum()) Spoil();
  verified_at_ = times.changed_ns;
  return times;
}

// Here the same content proves nothing: it may have been missing in between.
void MappedFile::RequireUnwrittenSince(const HeldFile::Times& before) const {
  if (RequireSameContent().written_ns != before.written_ns) Spoil();
}

void MappedFile::Spoil() const {
  guard_->is_spoilt = true;
  throw BadInput(path_ + " was written over while it was open.",
                 "Open it again. Put a new version in place by renaming it.", code::kDamagedModel);
}

}  // namespace torchrun::plan
