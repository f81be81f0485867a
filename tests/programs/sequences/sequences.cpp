// Its argument is the plan of a decoder that counts its own positions.
#include <torchpkg/model.h>

#include <cstdio>

static std::vector<float> LogitsAfter(const torchpkg::Model& model, int64_t id) {
  const torchpkg::Output logits = model.run({torchpkg::View(&id, {1, 1})});
  return {logits.data<float>(), logits.data<float>() + logits.size()};
}

int main(int, char** argv) {
  torchpkg::Model model(argv[1]);
  const std::vector<float> first = LogitsAfter(model, 5);
  const torchpkg::Model fork = model.fork();
  const std::vector<float> second = LogitsAfter(model, 6);
  model.reset();
  if (LogitsAfter(model, 6) == second) return std::puts("The state was not reset."), 1;
  if (LogitsAfter(fork, 6) != second) return std::puts("The fork has another state."), 1;
  model.reset();
  if (LogitsAfter(model, 5) != first) return std::puts("The state is not the first one."), 1;
}
