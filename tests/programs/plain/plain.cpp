// Usage: plain MODEL SIZE...   libtorch as its tutorial has it: no optimiser of ours, and gradients left on.
#include <torch/script.h>

#include <iostream>

int main(int count, char** arguments) try {
  torch::jit::Module model = torch::jit::load(arguments[1]);
  std::vector<int64_t> shape;
  for (int i = 2; i < count; ++i) shape.push_back(std::stoi(arguments[i]));
  const at::Tensor x = torch::arange(c10::multiply_integers(shape)).sin().reshape(shape);
  // The executor rewrites its graph after the first calls.
  for (int call = 0; call < 4; ++call)
    std::cout << model.forward({x}).toTensor().logcumsumexp(-1).sum().item<float>() << "\n";
} catch (const std::exception& error) {
  std::cout << error.what() << "\n";
  return 3;
}
