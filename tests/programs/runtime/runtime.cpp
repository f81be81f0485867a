// <torchpkg/model.h>, as C++11. Its arguments are the fp32 sample of the format, and a model that needs libtorch.
#include <torchpkg/model.h>

#include <cmath>
#include <cstdio>
#include <functional>
#include <thread>

#define REQUIRE(condition) (condition) ? void() : throw std::logic_error(#condition)

std::string CodeOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const torchpkg::ModelError& error) {
    return error.code();
  }
  return "";
}

int main(int, char** argv) try {
  const std::vector<float> image(2 * 3 * 16 * 16, 0.5f);
  const int64_t ids[] = {1, 2, 3, 4, 5, 6};
  const std::vector<torchpkg::Argument> arguments = {torchpkg::View(image.data(), {2, 3, 16, 16}),
                                                     torchpkg::View(ids, {2, 3}), 1};
  static const torchpkg::Model model(argv[1], {"threads=2"});
  const torchpkg::Output answer = torchpkg::Model(argv[1]).run(arguments), scores = answer[0].at("scores");
  REQUIRE(answer.size() == 2 && answer[1][0].integer() == 2 && scores.shape() == std::vector<int64_t>({2, 2}));
  REQUIRE(answer[0][0].data<void>() == scores.data<float>());
  for (size_t i = 0; i < scores.size(); ++i) std::printf("%.6f\n", scores.data<float>()[i]);

  std::thread other([&] { model.run(arguments); });
  model.run(arguments);
  other.join();
  REQUIRE(model.call("reset").integer() == 2 && model.describe().find("\"standalone\":true") != std::string::npos);

  REQUIRE(CodeOf([&] { scores.data<double>(); }) == "bad_input" && CodeOf([&] { answer[2]; }) == "bad_input");
  REQUIRE(CodeOf([&] { model.run({"text", torchpkg::Argument::list({1, 2.5})}); }) == "bad_arguments");
  REQUIRE(CodeOf([&] { model.call("other"); }) == "unknown_method");
  REQUIRE(CodeOf([&] { torchpkg::Model(std::string(argv[2])); }) == "needs_libtorch");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
