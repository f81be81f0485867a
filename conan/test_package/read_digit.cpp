// Runs a real model: making a tensor would not show that the operators are registered.
#include <ATen/ops/zeros.h>
#include <torch/csrc/jit/serialization/import.h>

#include <cstdio>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const char* seven[] = {"  ##### ", "  ##### ", "     ## ", "    ##  ",
                         "  ##### ", "   ##   ", "   #    ", "  ##    "};
  const at::Tensor image = at::zeros({1, 1, 8, 8});
  for (int i = 0; i < 64; ++i) image.data_ptr<float>()[i] = seven[i / 8][i % 8] == '#';
  const int digit = torch::jit::load(argv[1]).forward({image}).toTensor().argmax().item<int>();
  std::printf("The model reads a %d.\n", digit);
  return digit == 7 ? 0 : 1;
}
