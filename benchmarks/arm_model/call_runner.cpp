// Usage: call_runner LIBRARY WARMUPS NAME=VALUE...
// Counts one call of a model through the C interface, then prints the runner's report and the memory map.
// With no warm-up, all is counted from the start of the process.
// If ANSWER_FILE is set and the answer is one float32 tensor, its elements are written there.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#include "marker.h"
#include "torchrun.h"

#define FIND(name) reinterpret_cast<decltype(&name)>(dlsym(library, #name))

static torchrun_result* Checked(torchrun_result* result) {
  if (result->status == TORCHRUN_OK) return result;
  std::fprintf(stderr, "%s\n", result->text);
  _exit(1);
}

static void SaveAnswer(const torchrun_value& answer) {
  const char* path = std::getenv("ANSWER_FILE");
  if (!path || answer.kind != TORCHRUN_TENSOR || answer.dtype != TORCHRUN_FLOAT32) return;
  int64_t elements = 1;
  for (int64_t axis = 0; axis < answer.count; ++axis) elements *= answer.shape[axis];
  FILE* file = std::fopen(path, "wb");
  std::fwrite(answer.data, sizeof(float), elements, file);
  std::fclose(file);
}

int main(int, char** arguments) {
  void* library = dlopen(arguments[1], RTLD_LAZY);
  if (!library) return std::fprintf(stderr, "%s\n", dlerror()), 1;
  const auto request = FIND(torchrun_request);
  const auto run = FIND(torchrun_run);
  const auto release = FIND(torchrun_release);
  torchrun_session* session;
  Checked(FIND(torchrun_open)(arguments + 3, &session));
  const torchrun_result* inputs = Checked(request(session, "inputs", nullptr, nullptr, 0));
  const auto call = [&] { return Checked(run(session, inputs->values + 1, inputs->count - 1)); };
  for (int left = std::atoi(arguments[2]); left > 0; --left) {
    release(call());
    close(kStartCounting);
  }
  torchrun_result* result = call();
  close(kStopCounting);
  SaveAnswer(result->values[0]);
  release(result);
  std::puts(Checked(request(session, "describe", nullptr, nullptr, 0))->text);
  for (const char* path : {"/proc/self/maps", "/proc/thread-self/smaps"}) {
    FILE* map = std::fopen(path, "r");
    for (int letter; (letter = std::fgetc(map)) != EOF;) std::putchar(letter);
    std::putchar('\n');
  }
  std::fflush(stdout);
  _exit(0);
}
