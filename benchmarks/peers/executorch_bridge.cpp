// One ExecuTorch program on one thread, for ctypes. It is compiled against the C++ library in ExecuTorch's wheel.
#include <executorch/extension/module/module.h>
#include <executorch/extension/tensor/tensor.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

// The wheel exports these, but lacks their header.
namespace executorch::extension::threadpool {
struct ThreadPool {
  bool _unsafe_reset_threadpool(uint32_t threads);
};
ThreadPool* get_threadpool();
}  // namespace executorch::extension::threadpool

namespace {

namespace extension = executorch::extension;

extension::Module* program;  // never destroyed: the backend may be gone by then
std::vector<extension::TensorPtr> tensors;
std::vector<executorch::runtime::EValue> arguments;

}  // namespace

// Gives the number of values in the answer, or -1. The inputs must outlive every run.
extern "C" int64_t open_program(const char* path, void* const* inputs) {
  extension::threadpool::get_threadpool()->_unsafe_reset_threadpool(1);
  program = new extension::Module(path, extension::Module::LoadMode::Mmap);
  const auto method = program->method_meta("forward");
  if (!method.ok()) return -1;
  for (size_t i = 0; i < method->num_inputs(); ++i) {
    const auto input = method->input_tensor_meta(i).get();
    const auto sizes = input.sizes();
    tensors.push_back(extension::from_blob(inputs[i], {sizes.begin(), sizes.end()}, input.scalar_type()));
    arguments.emplace_back(*tensors.back());
  }
  return method->output_tensor_meta(0)->nbytes() / sizeof(float);
}

// Gives 0 on success.
extern "C" int run_program(float* answer) {
  const auto results = program->forward(arguments);
  if (!results.ok()) return 1;
  const auto& first = results->front().toTensor();
  std::memcpy(answer, first.const_data_ptr(), first.nbytes());
  return 0;
}
