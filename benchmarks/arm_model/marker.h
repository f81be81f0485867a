// A program tells the plugin when to count by closing these descriptors, which no process has.
#pragma once

constexpr int kStartCounting = 2'000'000'001, kStopCounting = 2'000'000'002;
