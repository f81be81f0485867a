// Times a model through torchpkg::optimize:  library MODEL INPUTS.pt THREADS CALLS
// For each line on standard input it prints the median of CALLS calls, in milliseconds.
#include <ATen/Parallel.h>
#include <c10/core/InferenceMode.h>
#include <torchpkg/optimize.h>

#include <chrono>
#include <iostream>

int main(int, char** argv) {
  at::set_num_threads(std::stoi(argv[3]));
  std::vector<c10::IValue> inputs;
  for (const at::Tensor& input : torchpkg::load(argv[2]).buffers()) inputs.emplace_back(input);
  torch::jit::Module model = torchpkg::optimize(torchpkg::load(argv[1]), inputs);
  TORCH_CHECK(!torchpkg::report(model).applied.empty(), "no rewrite was applied");
  const c10::InferenceMode no_gradients;
  for (std::string line; std::getline(std::cin, line);) {
    model.forward(inputs);
    std::vector<double> times(std::stoi(argv[4]));
    for (double& time : times) {
      const auto start = std::chrono::steady_clock::now();
      model.forward(inputs);
      time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(times.begin(), times.end());
    std::cout << times[times.size() / 2] << std::endl;
  }
}
