/* Calls the methods of a counter through the C interface, as C or as C++, and prints what comes back. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <sched.h>
#include <stdio.h>
#include <torchpkg/torchrun.h>

static void show(torchrun_result* result) {
  if (result->status != TORCHRUN_OK) {
    puts(torchrun_error_code(result));
  } else if (result->count && result->values[0].kind == TORCHRUN_TENSOR) {
    printf("%g\n", *(float*)result->values[0].data);
  }
  torchrun_release(result);
}

int main(int argc, char** argv) {
  char cpus[32], name[] = "to";
  const char *options[] = {argv[argc - 1], cpus, NULL}, *late[] = {"precision=int8", NULL};
  const char* absent[] = {argv[argc - 1], "cpus=1000", NULL};
  float one = 1;
  const int64_t shape[] = {1};
  const torchrun_value x = {TORCHRUN_TENSOR, TORCHRUN_FLOAT32, 1, shape, &one, 0, 0};
  const torchrun_value to_five[] = {{TORCHRUN_KEYWORDS, 0, 1, NULL, NULL, 0, 0},
                                    {TORCHRUN_STRING, 0, 2, NULL, name, 0, 0},
                                    {TORCHRUN_REAL, 0, 0, NULL, NULL, 0, 5}};
  torchrun_session *session, *other;
  cpu_set_t allowed;

  snprintf(cpus, sizeof cpus, "cpus=%d", sched_getcpu());
  show(torchrun_open(options, &session));
  show(torchrun_run(session, &x, 1));
  show(torchrun_call(session, "forward", &x, 1));
  show(torchrun_call(session, "reset", to_five, 3));
  show(torchrun_run(session, &x, 1));
  show(torchrun_call(session, "clear", NULL, 0));
  show(torchrun_request(session, "run", late, &x, 1));
  show(torchrun_open(absent, &other));
  sched_getaffinity(0, sizeof allowed, &allowed);
  printf("%d\n", CPU_COUNT(&allowed));
  torchrun_close(session);
  return 0;
}
