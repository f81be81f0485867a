// Prints the digit in an 8 x 8 PGM image, with no libtorch.
#include <torchpkg/model.h>

#include <algorithm>
#include <iostream>

#include "../digit/pgm.h"

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("Usage: read_digit PLAN IMAGE.pgm");
  const torchpkg::Model model(argv[1]);
  const Image image = ReadPgm(argv[2]);
  const auto scores = model.run({torchpkg::View(image.pixels.data(), {1, 1, image.height, image.width})});
  const float* const first = scores.data<float>();
  std::cout << std::max_element(first, first + scores.size()) - first << "\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
