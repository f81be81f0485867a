// Reads a greyscale Netpbm image, as text (P2) or bytes (P5).
#pragma once

#include <fstream>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

struct Image {
  int width = 0, height = 0;
  std::vector<float> pixels;  // from 0, black, to 1
};

inline Image ReadPgm(const std::string& path) {
  constexpr int kMaxSide = 8192;
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(path + " cannot be opened. Check the path.");
  const auto refuse = [&](const std::string& cause) {
    return std::runtime_error(path + " " + cause + ". Make a PGM file with: convert picture.png picture.pgm");
  };
  const auto number = [&](int least, int most) {
    while ((file >> std::ws).peek() == '#') file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    int value = 0;
    if (!(file >> value)) throw refuse("is cut short, or has a word where a number belongs");
    if (value < least || value > most)
      throw refuse("has " + std::to_string(value) + " where the most is " + std::to_string(most));
    return value;
  };

  std::string magic(2, ' ');
  file.read(&magic[0], 2);
  if (magic != "P2" && magic != "P5") throw refuse("does not start as a greyscale PGM image does");
  Image image;
  image.width = number(1, kMaxSide);
  image.height = number(1, kMaxSide);
  const int white = number(1, 65535);
  file.get();
  for (int i = 0; i < image.width * image.height; ++i) {
    int level = magic == "P2" ? number(0, white) : file.get();
    if (magic == "P5" && white > 255) level = level * 256 + file.get();
    if (!file) throw refuse("is cut short");
    image.pixels.push_back(static_cast<float>(level) / white);
  }
  return image;
}
