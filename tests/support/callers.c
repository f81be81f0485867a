/* Calls one session from several threads at once, first call included, and holds each answer against the plain model's.
 * Usage: callers pthreads|openmp model=FILE OPTION */
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "torchpkg/torchrun.h"

enum { kCallers = 4, kCalls = 12, kChannels = 16, kMostSide = 24 };

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))

static torchrun_session* session;
static float pixels[kCallers][kChannels * kMostSide * kMostSide];
static int64_t shapes[kCallers][4];
static torchrun_value inputs[kCallers];
static torchrun_result* expected[kCallers];

static torchrun_session* Open(const char* model, const char* option) {
  const char* options[] = {model, option, NULL};
  torchrun_session* opened;
  torchrun_result* result = torchrun_open(options, &opened);
  REQUIRE(result->status == TORCHRUN_OK);
  torchrun_release(result);
  return opened;
}

static void* Call(void* first) {
  for (int call = 0; call < kCalls; ++call) {
    const int which = ((torchrun_value*)first - inputs + call) % kCallers;
    torchrun_result* result = torchrun_run(session, &inputs[which], 1);
    REQUIRE(result->status == TORCHRUN_OK && result->count == 1 && result->values->kind == TORCHRUN_TENSOR);
    const torchrun_value *ours = result->values, *theirs = expected[which]->values;
    int64_t count = 1;
    for (int axis = 0; axis < theirs->count; ++axis) count *= theirs->shape[axis];
    REQUIRE(ours->count == theirs->count && !memcmp(ours->shape, theirs->shape, ours->count * sizeof(int64_t)));
    for (int64_t i = 0; i < count; ++i) REQUIRE(fabsf(((float*)ours->data)[i] - ((float*)theirs->data)[i]) < 1e-4f);
    torchrun_release(result);
  }
  return NULL;
}

int main(int argc, char** argv) {
  REQUIRE(argc == 4 && torchrun_abi_version() == TORCHRUN_ABI_VERSION);
  torchrun_result* refusal = torchrun_run(NULL, NULL, 0);
  REQUIRE(refusal->status == TORCHRUN_BAD_INPUT && strstr(refusal->text, "torchrun_open"));
  torchrun_release(refusal);

  session = Open(argv[2], "optimize=none");
  for (int i = 0; i < kCallers; ++i) {
    const int64_t side = kMostSide - 6 * i;
    memcpy(shapes[i], (int64_t[]){1, kChannels, side, side}, sizeof shapes[i]);
    for (int k = 0; k < kChannels * side * side; ++k) pixels[i][k] = rand() / (float)RAND_MAX;
    inputs[i] = (torchrun_value){TORCHRUN_TENSOR, TORCHRUN_FLOAT32, 4, shapes[i], pixels[i], 0, 0};
    REQUIRE((expected[i] = torchrun_run(session, &inputs[i], 1))->status == TORCHRUN_OK);
  }
  torchrun_close(session); /* results outlive it */

  session = Open(argv[2], argv[3]);
  if (strcmp(argv[1], "openmp") == 0) {
#pragma omp parallel num_threads(kCallers)
    Call(&inputs[omp_get_thread_num()]);
  } else {
    pthread_t threads[kCallers];
    for (int i = 0; i < kCallers; ++i) REQUIRE(pthread_create(&threads[i], NULL, Call, &inputs[i]) == 0);
    for (int i = 0; i < kCallers; ++i) pthread_join(threads[i], NULL);
  }
  torchrun_result* report = torchrun_request(session, "describe", NULL, NULL, 0);
  puts(report->text);
  torchrun_release(report);
  torchrun_close(session);
  for (int i = 0; i < kCallers; ++i) torchrun_release(expected[i]);
  return 0;
}
