// Classifies each line of numbers on standard input, on several threads:  service digit.pt 1 8 8 < requests.txt
#include <ATen/Parallel.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>
#include <torchpkg/optimize.h>

#include <atomic>
#include <iostream>
#include <mutex>
#include <sstream>
#include <thread>

namespace {

constexpr int64_t kMostNumbers = 1 << 24;

// A batch of one.
std::vector<int64_t> ShapeFrom(char** sizes) {
  std::vector<int64_t> shape = {1};
  for (int64_t count = 1; *sizes; ++sizes) {
    char* end = nullptr;
    const int64_t size = std::strtoll(*sizes, &end, 10);
    TORCH_CHECK(!*end && size > 0 && size <= kMostNumbers / count, "'", *sizes, "' is not a size. Give positive ",
                "numbers whose product is at most ", kMostNumbers, ".");
    count *= shape.emplace_back(size);
  }
  return shape;
}

at::Tensor InputFrom(const std::string& line, at::IntArrayRef shape) {
  const size_t wanted = c10::multiply_integers(shape);
  std::istringstream words(line);
  std::vector<float> numbers;
  for (float number; numbers.size() < wanted && words >> number;) numbers.push_back(number);
  std::string rest;
  TORCH_CHECK(numbers.size() == wanted && !(words >> rest), "Give ", wanted, " numbers, with spaces between them.");
  return at::tensor(numbers).view(shape);
}

class Service {
 public:
  Service(const std::string& path, std::vector<int64_t> shape) : shape_(std::move(shape)) {
    model_ = torchpkg::load(path);
    model_ = torchpkg::optimize(model_, {at::zeros(shape_)});  // the one line that a libtorch program adds
    std::cerr << "rewrites: " << c10::Join(", ", torchpkg::report(model_).applied) << "\n";
  }

  // Answers come as they are ready, each after its line's number.
  void Work() {
    const c10::InferenceMode no_gradients;
    std::string line;
    while (const size_t number = NextRequest(line)) {
      std::string answer;
      try {
        answer = std::to_string(model_.forward({InputFrom(line, shape_)}).toTensor().argmax().item<int64_t>());
      } catch (const std::exception& error) {
        const std::string text = error.what();
        answer = "error: " + text.substr(0, text.find('\n'));
        has_failed_ = true;
      }
      const std::lock_guard lock(writing_);
      std::cout << number << " " << answer << std::endl;
    }
  }

  bool has_failed() const { return has_failed_; }

 private:
  size_t NextRequest(std::string& line) {
    const std::lock_guard lock(reading_);
    while (std::getline(std::cin, line)) {
      if (++lines_ == 1 && line.rfind("\xEF\xBB\xBF", 0) == 0) line.erase(0, 3);  // a byte-order mark
      if (line.find_first_not_of(" \t\r") != std::string::npos) return lines_;
    }
    return 0;
  }

  const std::vector<int64_t> shape_;
  torch::jit::Module model_;
  std::mutex reading_, writing_;
  size_t lines_ = 0;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace

int main(int argc, char** argv) try {
  TORCH_CHECK(argc > 2, "Usage: service MODEL SIZE... < REQUESTS");
  at::set_num_threads(1);  // the cores go to requests, and not to the inside of one
  Service service(argv[1], ShapeFrom(argv + 2));
  std::vector<std::thread> workers(std::max(2u, std::thread::hardware_concurrency()));
  for (std::thread& worker : workers) worker = std::thread(&Service::Work, &service);
  for (std::thread& worker : workers) worker.join();
  return service.has_failed();
} catch (const c10::Error& error) {
  std::cerr << "error: " << error.what_without_backtrace() << "\n";
  return 2;
}
