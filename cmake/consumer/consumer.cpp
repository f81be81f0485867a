// Uses libtorch and OpenMP as a user's program would, then lists the libraries that it loaded.
#include <ATen/ops/full.h>
#include <c10/util/Exception.h>
#include <link.h>

#include <cstdio>
#include <string>

int main() {
  const at::Tensor twos = at::full({3, 3}, 2.0, at::kDouble);
  const double total = twos.mm(twos).sum().item<double>();

  int threads = 0;
#pragma omp parallel num_threads(2) reduction(+ : threads)
  threads += 1;

  // This links only under the string ABI that libtorch was built with.
  const c10::Error error(std::string("text"));

  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void*) {
        std::printf("loaded %s\n", library->dlpi_name);
        return 0;
      },
      nullptr);
  const bool right = total == 108 && threads >= 1 && error.msg() == "text";
  if (!right) std::fprintf(stderr, "wrong result: the product sums to %g, not 108\n", total);
  return right ? 0 : 1;
}
