// Usage: call_runner LIBRARY WARMUPS NAME=VALUE...
// Counts one call of a model through the C interface, then prints the runner's report and the memory map.
// With no warm-up, all is counted from the start of the process.
#include <dlfcn.h>
#include <unistd.h>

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

int main(int, char** arguments) {
  void* library = dlopen(arguments[1], RTLD_LAZY);
  if (!library) return std::fprintf(stderr, "%s\n", dlerror()), 1;
  const auto request = FIND(torchrun_request);
  const auto run = FIND(torchrun_run);
  const auto release = FIND(torchrun_release);
  torchrun_session* session;
  Checked(FIND(torchrun_open)(arguments + 3, &session));
  const torchrun_result* inputs = Checked(request(session, "inputs", nullptr, nullptr, 0));
  const auto call = [&] { release(Checked(run(session, inputs->values + 1, inputs->count - 1))); };
  for (int left = std::atoi(arguments[2]); left > 0; --left) {
    call();
    close(kStartCounting);
  }
  call();
  close(kStopCounting);
  std::puts(Checked(request(session, "describe", nullptr, nullptr, 0))->text);
  for (const char* path : {"/proc/self/maps", "/proc/thread-self/smaps"}) {
    FILE* map = std::fopen(path, "r");
    for (int letter; (letter = std::fgetc(map)) != EOF;) std::putchar(letter);
    std::putchar('\n');
  }
  std::fflush(stdout);
  _exit(0);
}
