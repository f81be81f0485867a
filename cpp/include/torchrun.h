/* The C interface of an SDK's lib/libtorchrun.so. It needs no libtorch header and no C++.
 *
 * Within one ABI version, functions, options and JSON keys are only ever added.
 * Options are strings of the form "name=value", named as torchrun-cpp's flags: "threads=2".
 */
#ifndef TORCHRUN_H_
#define TORCHRUN_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TORCHRUN_ABI_VERSION 1
#define TORCHRUN_API __attribute__((visibility("default")))

enum torchrun_status { TORCHRUN_OK = 0, TORCHRUN_FAILED = 1, TORCHRUN_BAD_INPUT = 2 };

enum torchrun_kind {
  TORCHRUN_NONE = 0,
  TORCHRUN_BOOLEAN = 1, /* integer */
  TORCHRUN_INTEGER = 2, /* integer */
  TORCHRUN_REAL = 3,    /* real */
  TORCHRUN_STRING = 4,  /* count bytes at data */
  TORCHRUN_TENSOR = 5,  /* dtype; count sizes at shape; contiguous elements at data */
  TORCHRUN_TUPLE = 6,   /* count items follow */
  TORCHRUN_LIST = 7,    /* count items follow */
  TORCHRUN_DICT = 8,    /* count pairs of key and item follow */
  TORCHRUN_KEYWORDS = 9 /* as a dict, but of arguments by name. It may follow the positional ones */
};

enum torchrun_dtype {
  TORCHRUN_FLOAT32 = 0,
  TORCHRUN_FLOAT64 = 1,
  TORCHRUN_FLOAT16 = 2,
  TORCHRUN_INT64 = 3,
  TORCHRUN_INT32 = 4,
  TORCHRUN_INT16 = 5,
  TORCHRUN_INT8 = 6,
  TORCHRUN_UINT8 = 7,
  TORCHRUN_BOOL = 8,
  TORCHRUN_COMPLEX64 = 9,
  TORCHRUN_COMPLEX128 = 10
};

/* One node of a tree of values. Trees are arrays in which a container precedes its items. */
typedef struct torchrun_value {
  int32_t kind;
  int32_t dtype;
  int64_t count;
  const int64_t* shape;
  void* data;
  int64_t integer;
  double real;
} torchrun_value;

/* Owns all that it points to, until torchrun_release. It may outlive its session. */
typedef struct torchrun_result {
  int32_t status;
  const char* text; /* on failure, the cause and the next step; else a JSON report, or "" */
  const torchrun_value* values;
  int64_t count;
} torchrun_result;

typedef struct torchrun_session torchrun_session;

TORCHRUN_API int32_t torchrun_abi_version(void);

/* Loads the model that the option "model", "script" or "operator" names. `options` ends with NULL.
 * "cpus", "numa-node", "huge-pages" and "onednn" apply to the whole process. */
TORCHRUN_API torchrun_result* torchrun_open(const char* const* options, torchrun_session** session);

/* Calls the model. `inputs` is one tree for each argument; tensors are read in place, and copied
 * only for a model that writes to them or keeps them. Safe from several threads.
 * With the option "donate", a plan may write to them instead, and the result may point into them. */
TORCHRUN_API torchrun_result* torchrun_run(torchrun_session* session, const torchrun_value* inputs, int64_t count);

/* The same, for any method that the model exports. All of them act on one instance, and so share its state. */
TORCHRUN_API torchrun_result* torchrun_call(torchrun_session* session, const char* method, const torchrun_value* inputs,
                                            int64_t count);

/* Another session on the same weights, with a copy of this one's state as it is now. Close each, in any order. */
TORCHRUN_API torchrun_result* torchrun_fork(torchrun_session* session, torchrun_session** fork);

/* Gives the session the state that the model was saved with. */
TORCHRUN_API torchrun_result* torchrun_reset(torchrun_session* session);

/* With a session: "describe", "run", "bench" or "profile", on `inputs` if count is not 0, else on
 * the inputs that the options or the model's example describe. "inputs" returns those, as a tuple.
 * "run-and-bench" gives the values of "run" and the report of "bench". Only "run" changes a model's state.
 * "generate" measures a decoder, for as many tokens as the option "generate" says.
 * "operators" gives the report of "describe", and the operators that the model names.
 * With NULL: "self-test" or "gemm". */
TORCHRUN_API torchrun_result* torchrun_request(torchrun_session* session, const char* command,
                                               const char* const* options, const torchrun_value* inputs, int64_t count);

/* A word such as "damaged_model" that tells one failure from another, or "" for success. */
TORCHRUN_API const char* torchrun_error_code(const torchrun_result* result);

TORCHRUN_API void torchrun_release(torchrun_result* result);
TORCHRUN_API void torchrun_close(torchrun_session* session);

#ifdef __cplusplus
}
#endif

#endif /* TORCHRUN_H_ */
