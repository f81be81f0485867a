// All that the backend asks of the device. It is called from any thread, and throws std::exception on failure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>

namespace torch_mydevice::driver {

void Open();
void Close();
const char* Description();

// libtorch adds offsets to these addresses, but never reads through them.
void* Allocate(size_t bytes);
// Work that was launched earlier may still be using the memory.
void Release(void* memory);
size_t BytesInUse();

enum class Direction { kToDevice, kToHost, kOnDevice };
// Comes after all that was launched before it, and is complete on return.
void Copy(void* to, const void* from, size_t bytes, Direction direction);

// out = a + alpha * b
struct Add {
  const float *a, *b;
  float* out;
  float alpha;
  int64_t count;
};

struct Matrix {
  const float* data;
  int64_t row_stride, column_stride;
};

// out = a @ b + bias, where out is contiguous and bias.data may be null
struct Matmul {
  Matrix a, b, bias;
  float* out;
  int64_t rows, depth, columns;
};

using Kernel = std::variant<Add, Matmul>;
// May return at once. Kernels run in the order of their launch.
void Launch(const Kernel& kernel);
// Returns when all that was launched has finished.
void Synchronize();

}  // namespace torch_mydevice::driver
