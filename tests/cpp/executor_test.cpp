#include "session/executor.h"

#include <gtest/gtest.h>

#include <future>

#include "plan/steps/dense.h"
#include "plan/steps/elementwise.h"

extern "C" int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*, size_t),
                                                         void (*)(const volatile void*));

namespace torchrun {
namespace {

using plan::Step;
using plan::Value;
using Content = Value::Content;

Value Filled(const plan::Axes& sizes, float number) {
  const plan::Tensor layout = plan::Tensor::Dense(sizes);
  kernels::Memory memory = AllocateFromHeap(layout.bytes());
  std::fill_n(static_cast<float*>(memory.get()), layout.count(), number);
  return plan::OwnTensor::Make(layout, std::move(memory));
}

float FirstOf(const Value& tensor) { return *tensor.AsTensor()->floats(); }

Step StepOf(plan::KindPtr kind, plan::Slots inputs, plan::Slot output) {
  return {Step::kCompute, "layer", std::move(kind), {}, std::move(inputs), {output}};
}

// Each output is the mean of its window.
Step Averaging(plan::Slot input, int64_t taps, Precision precision, bool allows_winograd = false) {
  constexpr int64_t kChannels = 32;
  const auto source = [=] {
    const auto numbers =
        std::make_shared<std::vector<float>>(kChannels * kChannels * taps * taps, 1.f / (kChannels * taps * taps));
    return plan::Filters{kernels::Image::Dense(numbers->data(), kChannels, taps, taps, kChannels), nullptr, nullptr,
                         numbers};
  };
  const kernels::Context context{Select(kernels::Operation::kVectors)->vectors, 1, AllocateFromHeap};
  const auto weights =
      std::make_shared<plan::PackedWeights>(context, source, Select(kernels::Operation::kGemm, precision));
  weights->Seal();
  plan::DenseLayer layer{kChannels, kChannels, 4, {{taps}, {taps}}};
  layer.allows_winograd = allows_winograd;
  return StepOf(plan::Dense(layer, weights), {input}, input + 1);
}

plan::Plan PlanOf(plan::Block body, plan::Slot slots, std::vector<std::pair<plan::Slot, Value>> constants = {}) {
  plan::Plan made{slots, std::move(constants), std::move(body)};
  made.body.steps.back().is_lasting = true;
  MarkLastUses(made);
  return made;
}

// It doubles an image whose numbers are all the same.
plan::Plan Network() {
  return PlanOf({{0},
                 {4},
                 {Averaging(0, 3, Precision::kFp32, true), Averaging(1, 3, Precision::kInt8),
                  Averaging(2, 1, Precision::kFp32), StepOf(plan::Arithmetic({}), {3, 2}, 4)}},
                5);
}

#ifndef __SANITIZE_THREAD__  // GCC's calls no hook
thread_local int allocations = 0;

TEST(Executor, ASteadyCallAllocatesOnlyItsResult) {
  static const int hooked = __sanitizer_install_malloc_and_free_hooks(
      [](const volatile void*, size_t) { ++allocations; }, [](const volatile void*) {});
  ASSERT_TRUE(hooked);
  const plan::Plan network = Network();
  const auto counted = [&](const Executor& executor, int64_t side) {
    Value image = Filled({1, 32, side, side}, 3);
    allocations = 0;
    const Value result = executor.Run(&image, 1);
    const int count = allocations;
    EXPECT_NEAR(FirstOf(result), 6, 0.1);
    return count;
  };
  const Executor reusing(network, true), wasteful(network, false);
  for (int round = 0; round < 3; ++round) {
    for (const int64_t side : {20, 40, 6}) {
      const int count = counted(reusing, side);
      EXPECT_TRUE(round < 2 || count == 1) << count;
      EXPECT_GT(counted(wasteful, side), 4);
    }
  }
}
#endif

TEST(Executor, ThreadsShareOnePlan) {
  const plan::Plan network = Network();
  const Executor executor(network, true);
  std::vector<std::future<void>> callers;
  for (int caller = 1; caller <= 3; ++caller) {
    callers.push_back(std::async(std::launch::async, [&, caller] {
      for (int call = 0; call < 8; ++call) {
        Value image = Filled({1, 32, 18 + call % 3, 20}, caller);
        EXPECT_NEAR(FirstOf(executor.Run(&image, caller)), 2 * caller, 0.1);
      }
    }));
  }
}

TEST(Executor, LoopsCarryValuesAndBranchesChoose) {
  // for _ in range(rounds): a, b = (a + b if adds else a * b), a
  enum : plan::Slot {
    kRounds,
    kAdds,
    kA,
    kB,
    kTrue,
    kRound,
    kInA,
    kInB,
    kSum,
    kProduct,
    kChosen,
    kOutA,
    kOutB,
    kSlots
  };
  Step branch{Step::kBranch, "", nullptr, {}, {kAdds}, {kChosen}};
  branch.blocks = {{{}, {kSum}, {StepOf(plan::Arithmetic({}), {kInA, kInB}, kSum)}},
                   {{}, {kProduct}, {StepOf(plan::Arithmetic({true}), {kInA, kInB}, kProduct)}}};
  Step loop{Step::kLoop, "", nullptr, {}, {kRounds, kTrue, kA, kB}, {kOutA, kOutB}};
  loop.blocks = {{{kRound, kInA, kInB}, {kTrue, kChosen, kInA}, {branch}}};
  const plan::Plan fibonacci = PlanOf({{kRounds, kAdds, kA, kB}, {kOutA}, {loop}}, kSlots, {{kTrue, Content(true)}});
  const Executor executor(fibonacci, true);
  const auto after = [&](int64_t rounds, bool adds) {
    Value arguments[] = {Content(rounds), Content(adds), Filled({3}, 2), Filled({3}, 1)};
    return executor.Run(arguments, 1);
  };
  // No step says that it makes the result, so each of these is left in the arena, and must still stay as it is.
  const Value results[] = {after(6, true), after(4, false), after(0, true),
                           after(3, true), after(6, true),  after(9, true)};
  std::vector<float> numbers;
  for (const Value& result : results) numbers.push_back(FirstOf(result));
  EXPECT_EQ(numbers, (std::vector<float>{34, 32, 2, 8, 34, 144}));
}

TEST(Executor, WhatARuleDoesNotAdmitGoesToTheOtherBlockOrFails) {
  Step step = Averaging(0, 1, Precision::kFp32);
  const plan::Plan strict = PlanOf({{0}, {1}, {step}}, 2);
  step.blocks = {{{}, {1}, {StepOf(plan::Arithmetic({true}), {0, 0}, 1)}}};
  const plan::Plan lenient = PlanOf({{0}, {1}, {step}}, 2);
  Value line = Filled({5}, 3);
  EXPECT_EQ(FirstOf(Executor(lenient, true).Run(&line, 1)), 9);
  const Executor executor(strict, true);
  try {
    executor.Run(&(line = Filled({5}, 3)), 1);
    ADD_FAILURE();
  } catch (const std::runtime_error& error) {
    EXPECT_TRUE(std::string(error.what()).find("does not take (5:float32). It expects its input to have 32 channels") !=
                std::string::npos);
  }
  Value image = Filled({32, 2, 2}, 3);
  EXPECT_FLOAT_EQ(FirstOf(executor.Run(&image, 1)), 3);
}

}  // namespace
}  // namespace torchrun
