// Prints the handwritten digit in each image:  digit digit.pt seven.pgm
#include <torch/script.h>

#include <iostream>

#include "pgm.h"

// The model knows 8x8 images of light ink on a dark ground.
torch::Tensor AsInput(Image image) {
  torch::Tensor pixels = torch::from_blob(image.pixels.data(), {1, 1, image.height, image.width});
  pixels = torch::adaptive_avg_pool2d(pixels, {8, 8});
  const bool is_on_paper = (pixels.select(3, 0).mean() + pixels.select(3, 7).mean()).item<float>() > 1;
  return is_on_paper ? 1 - pixels : pixels;
}

int main(int argc, char** argv) {
  if (argc < 3) {
    std::cerr << "Usage: digit MODEL.pt IMAGE.pgm...\n";
    return 2;
  }
  try {
    const c10::InferenceMode no_gradients;
    torch::jit::Module model = torch::jit::load(argv[1]);
    for (int i = 2; i < argc; ++i) {
      const torch::Tensor scores = model.forward({AsInput(ReadPgm(argv[i]))}).toTensor();
      std::cout << scores.argmax().item<int64_t>() << "\n";
    }
  } catch (const c10::Error& error) {
    std::cerr << "error: " << argv[1] << " is not the digit model: " << error.what_without_backtrace() << "\n";
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << "\n";
    return 2;
  }
}
