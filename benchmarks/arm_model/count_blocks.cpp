// A plugin for QEMU 10. It counts the runs of each block of code between the program's two calls of marker.h's kind,
// and writes "runs address word word..." for each to the file that its argument `to=FILE` names.
#include <cstdint>
#include <deque>
#include <fstream>
#include <mutex>
#include <string>
#include <vector>

#include "marker.h"

// The part of qemu-plugin.h that is used. Packages of QEMU come without that header.
extern "C" {
using Translated = void (*)(uint64_t plugin, void* block);
using Executed = void (*)(unsigned cpu, void* data);
using Called = void (*)(uint64_t plugin, unsigned cpu, int64_t number, uint64_t first);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, Translated);
void qemu_plugin_register_vcpu_tb_exec_cb(void* block, Executed, int register_access, void* data);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t plugin, Called);
uint64_t qemu_plugin_tb_vaddr(const void* block);
size_t qemu_plugin_tb_n_insns(const void* block);
void* qemu_plugin_tb_get_insn(const void* block, size_t index);
size_t qemu_plugin_insn_data(const void* instruction, void* to, size_t bytes);
int qemu_plugin_version = 4;
}

namespace {

constexpr int64_t kClose = 57;  // the system call's number on ARM64

struct Block {
  uint64_t runs, address;
  std::vector<uint32_t> words;
};

std::mutex mutex;
std::deque<Block> blocks;
std::string destination;

void OnTranslation(uint64_t, void* translated) {
  const std::lock_guard<std::mutex> lock(mutex);
  Block& block = blocks.emplace_back();
  block.address = qemu_plugin_tb_vaddr(translated);
  block.words.resize(qemu_plugin_tb_n_insns(translated));
  for (size_t i = 0; i < block.words.size(); ++i)
    qemu_plugin_insn_data(qemu_plugin_tb_get_insn(translated, i), &block.words[i], sizeof(uint32_t));
  const Executed count = [](unsigned, void* runs) { ++*static_cast<uint64_t*>(runs); };
  qemu_plugin_register_vcpu_tb_exec_cb(translated, count, 0, &block.runs);
}

void OnSystemCall(uint64_t, unsigned, int64_t number, uint64_t first) {
  if (number != kClose) return;
  const std::lock_guard<std::mutex> lock(mutex);
  if (static_cast<int>(first) == kStartCounting) {
    for (Block& block : blocks) block.runs = 0;
  } else if (static_cast<int>(first) == kStopCounting) {
    std::ofstream file(destination);
    for (const Block& block : blocks) {
      if (!block.runs) continue;
      file << std::hex << block.runs << ' ' << block.address;
      for (uint32_t word : block.words) file << ' ' << word;
      file << '\n';
    }
  }
}

}  // namespace

extern "C" int qemu_plugin_install(uint64_t plugin, const void*, int count, char** arguments) {
  if (count != 1) return 1;
  destination = std::string(arguments[0]).substr(sizeof "to=" - 1);
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, OnTranslation);
  qemu_plugin_register_vcpu_syscall_cb(plugin, OnSystemCall);
  return 0;
}
