/* Link the CMake target torch_mydevice, call torch_mydevice_init(), and move tensors to torch::Device("mydevice"). */
#ifndef TORCH_mydevice_H_
#define TORCH_mydevice_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* These three give NULL, or what went wrong. Free every tensor on the device before you finalise it. */
const char* torch_mydevice_init(void);
const char* torch_mydevice_synchronize(void);
const char* torch_mydevice_finalize(void);

const char* torch_mydevice_description(void);
uint64_t torch_mydevice_bytes_in_use(void);
/* The libtorch that this was compiled for. torchpkg reads it from the file, and refuses another. */
const char* torch_mydevice_built_for(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
