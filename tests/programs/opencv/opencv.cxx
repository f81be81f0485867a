// Passes an image, strings and exceptions between OpenCV and libtorch, and prints who serves sgemm_.
#include <ATen/ATen.h>
#include <dlfcn.h>

#include <iostream>
#include <opencv2/imgproc.hpp>

int main() {
  cv::Mat image;
  cv::resize(cv::Mat(8, 8, CV_32F, cv::Scalar(3)), image, {4, 4});
  const at::Tensor pixels = at::from_blob(image.data, {4, 4});
  const float total = pixels.mm(pixels).sum().item<float>();
  std::cout << "OpenCV " << cv::getVersionString() << ": " << total << "\n";
  try {
    cv::resize(cv::Mat(), image, {4, 4});
  } catch (const cv::Exception&) {
    try {
      pixels[9];
    } catch (const c10::IndexError&) {
      std::cout << "caught both\n";
    }
  }
  Dl_info where;
  dladdr(dlsym(RTLD_DEFAULT, "sgemm_"), &where);
  std::cout << where.dli_fname << "\n";
}
