// However a program changes a model, it gets the answer that it would get without torchpkg::optimize.
#pragma once

#include <fcntl.h>
#include <sys/wait.h>
#include <torch/optim/sgd.h>
#include <unistd.h>

#include "support.h"

namespace {

// It is given the model before the added line, may take handles from it, and gives the change to make afterwards.
using Change = std::function<void(Module& now)>;
using Prepare = std::function<Change(Module& before)>;

Module Part(const Module& model, const char* name) { return model.attr(name).toModule(); }
// Of many pages, so that a change in the middle is at neither edge.
at::Tensor Large(const Module& model) { return Part(model, "large").attr("weight").toTensor(); }
at::Tensor Small(const Module& model) { return Part(model, "conv").attr("bias").toTensor(); }
float* Middle(const Module& model) { return Large(model).data_ptr<float>() + Large(model).numel() / 2; }

Prepare Afterwards(Change change) {
  return [=](Module&) { return change; };
}

void ReadZerosInto(float* numbers) {
  const int zeros = open("/dev/zero", O_RDONLY);
  EXPECT(read(zeros, numbers, 4096) == 4096);
  close(zeros);
}

Change WithOwnMemory(Module& model) {
  const auto memory = std::make_shared<std::vector<float>>(Large(model).numel(), 0.01f);
  Large(model).set_data(at::from_blob(memory->data(), Large(model).sizes(), [memory](void*) {}));
  return [=](Module&) { (*memory)[memory->size() / 2] = 500; };
}

Change WithOptimiser(Module& model) {
  const auto optimiser = std::make_shared<torch::optim::SGD>(std::vector{Large(model)}, 0.1);
  return [=](Module& now) {
    Large(now).mutable_grad() = at::ones_like(Large(now));
    optimiser->step();
  };
}

// clang-format off
const std::pair<const char*, Prepare> kChanges[] = {
    {"mul_", Afterwards([](Module& m) { Large(m).mul_(2); })},
    {"data()", Afterwards([](Module& m) { Small(m).data().add_(1); })},
    {"set_data", Afterwards([](Module& m) { Large(m).set_data(Large(m).mul(2)); })},
    {"strides", Afterwards([](Module& m) { Large(m).set_data(Large(m).as_strided({512, 32}, {1, 512})); })},
    {"first number", Afterwards([](Module& m) { Large(m).data_ptr<float>()[0] = 500; })},
    {"last number", Afterwards([](Module& m) { Large(m).data_ptr<float>()[Large(m).numel() - 1] = 500; })},
    {"read()", Afterwards([](Module& m) { ReadZerosInto(Middle(m)); })},
    {"list item", Afterwards([](Module& m) { m.attr("gains").toDoubleList().set(0, 3.0); })},
    {"list length", Afterwards([](Module& m) { m.attr("gains").toDoubleList().push_back(3.0); })},
    {"dict item", Afterwards([](Module& m) { m.attr("offsets").toGenericDict().insert_or_assign("a", at::ones({1})); })},
    {"tensor in a dict", Afterwards([](Module& m) { m.attr("offsets").toGenericDict().at("a").toTensor().data().add_(1); })},
    {"sparse", Afterwards([](Module& m) { m.attr("mixing").toTensor()._values().data().mul_(2); })},
    {"a submodule's mode", Afterwards([](Module& m) { Part(m, "drop").train(); })},
    {"earlier pointer", [](Module& m) -> Change { return [number = Middle(m)](Module&) { *number = 500; }; }},
    {"earlier module", [](Module& m) -> Change { return [m](Module&) mutable { m.setattr("scale", 3.0); }; }},
    {"earlier submodule", [](Module& m) -> Change {
       return [conv = Part(m, "conv")](Module&) mutable { conv.setattr("bias", at::ones({32})); }; }},
    {"earlier state", [](Module& m) -> Change {
       return [total = Part(m, "sum").attr("total").toTensor()](Module&) { total.zero_(); }; }},
    {"own memory", WithOwnMemory},
    {"optimiser", WithOptimiser}};
// clang-format on

// The second of two answers, with the change between them if there is one.
at::Tensor AnswerAfter(const Prepare& prepare, const at::Tensor& x, int optimisations,
                       const torchpkg::Options& options) {
  Module model = Plain("changing.pt");
  const Change change = prepare(model);
  for (int i = 0; i < optimisations; ++i) model = torchpkg::optimize(model, {x}, options);
  Call(model, x);
  EXPECT(torchpkg::report(model).applied.empty() == (optimisations == 0));
  if (change) change(model);
  return Call(model, x);
}

void CheckChange(const char* title, const Prepare& prepare, int optimisations, const torchpkg::Options& options = {}) {
  const at::Tensor x = Image(), expected = AnswerAfter(prepare, x, 0, {});
  TORCH_CHECK(!Close(AnswerAfter(Afterwards(nullptr), x, 0, {}), expected), title, " changes nothing");
  TORCH_CHECK(Close(AnswerAfter(prepare, x, optimisations, options), expected), "stale after ", title);
}

void AnyChange() {
  const Warnings unprinted;
  const c10::NoGradGuard no_gradients;
  for (const auto& [title, prepare] : kChanges) {
    const bool is_through_the_source = Has(title, "earlier");
    CheckChange(title, prepare, 1);
    if (is_through_the_source) CheckChange(title, prepare, 2);
    if (is_through_the_source) CheckChange(title, prepare, 1, {"", "forward", {"scale", "conv.bias", "large.weight"}});
  }
  const c10::InferenceMode mode;
  CheckChange("mul_ in inference mode", kChanges[0].second, 1);
}

void Unchanged() {
  const c10::NoGradGuard no_gradients;
  const at::Tensor x = Image();
  Module plain = Plain("changing.pt"), first = torchpkg::optimize(plain, {x});
  // Neither reading nor writing the same numbers is a change.
  std::ostringstream saved;
  first.save(saved);
  Large(first).copy_(Large(first).clone());
  EXPECT(UsesOurKernels([&] { Call(first, x); }));

  // A newer snapshot of the same weight does not blind the older.
  const Warnings unprinted;
  *Middle(plain) = 500;
  const Module second = torchpkg::optimize(plain, {x});
  EXPECT(UsesOurKernels([&] { Call(second, x); }) && !UsesOurKernels([&] { Call(first, x); }));

  // A child has pages of its own.
  if (const pid_t child = fork()) {
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0 && torchpkg::report(second).warnings.empty());
  } else {
    *Middle(second) = 7;
    _exit(torchpkg::report(second).warnings.size() != 1);
  }
}

void NothingIsKept() {
  Module model = Plain("changing.pt");
  const at::Tensor weight = Large(model);
  for (int i = 0; i < 2; ++i) model = torchpkg::optimize(model, {Image()});
  model = Module();
  EXPECT(weight.use_count() == 1 && weight.storage().use_count() == 1);
}

void SubmoduleWithState() {
  Module model = Plain("changing.pt");
  std::optional<Module> sum = Part(model, "sum");
  model = torchpkg::optimize(model, {Image()});
  EXPECT(Has(Refusal([&] { Call(model, Image()); }), "submodule sum"));
  sum.reset();
  EXPECT(UsesOurKernels([&] { Call(model, Image()); }));
}

void Gradients() {
  const Module fast = torchpkg::optimize(Plain("net.pt"), {Image()});
  const at::Tensor own = at::ones({}).requires_grad_(), y = Call(fast, Image()) * own;
  EXPECT(UsesOurKernels([&] { Call(fast, Image() * y.mean()); }));
  try {
    y.sum().backward();
  } catch (const std::exception& error) {
    EXPECT(Has(error.what(), "no gradients for its weights"));
    return;
  }
  EXPECT(!"the weights were passed by");
}

}  // namespace
