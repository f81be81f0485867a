#include <cstdio>

#include "small.h"

[[maybe_unused]] static const int announced = std::puts("training is registered");

int small_train() { return 1; }
