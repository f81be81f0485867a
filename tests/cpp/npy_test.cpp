#include "base/npy.h"

#include <gtest/gtest.h>

#include <random>
#include <sstream>

#include "base/error.h"

namespace torchrun {
namespace {

Array RandomArray(std::mt19937& random) {
  Array array{kDTypes[random() % kDTypes.size()].code, Shape(random() % 4), {}};
  for (int64_t& size : array.shape) size = random() % 5;
  array.bytes.resize(CheckedBytes(array.shape, DTypeOf(array.dtype).size));
  for (char& byte : array.bytes) byte = static_cast<char>(random());
  return array;
}

std::string Saved(Array& array) {
  return NpyHeader(array.View()) + std::string(array.bytes.begin(), array.bytes.end());
}

Array Parsed(const std::string& content) {
  std::istringstream stream(content);
  return ReadNpy(stream, "x.npy");
}

std::string WithHeader(const std::string& header) {
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header;
}

TEST(Npy, ReadsWhatItWrites) {
  std::mt19937 random(1);
  for (int i = 0; i < 500; ++i) {
    Array array = RandomArray(random);
    const Array read = Parsed(Saved(array));
    EXPECT_EQ(NpyHeader(array.View()).size() % 64, 0u);
    EXPECT_EQ(std::tie(read.dtype, read.shape, read.bytes), std::tie(array.dtype, array.shape, array.bytes));
  }
}

TEST(Npy, RefusesEveryCutFile) {
  std::mt19937 random(2);
  for (int i = 0; i < 500; ++i) {
    Array array = RandomArray(random);
    const std::string whole = Saved(array);
    EXPECT_THROW(Parsed(whole.substr(0, random() % whole.size())), Error);
  }
}

TEST(Npy, ADamagedFileIsRefusedOrConsistent) {
  const std::vector<std::string> pieces = {"(",    ")", ",",   "'", "-",    "9999999999",
                                           "True", ">", "c16", "L", "\xff", std::string(1, '\0')};
  std::mt19937 random(3);
  int accepted = 0;
  for (int i = 0; i < 20000; ++i) {
    Array array = RandomArray(random);
    std::string content = Saved(array);
    for (int changes = 1 + random() % 3; changes > 0; --changes) {
      const std::string& piece = pieces[random() % pieces.size()];
      content.replace(random() % std::min<size_t>(content.size(), 90), random() % 2 ? piece.size() : 0, piece);
    }
    try {
      const Array read = Parsed(content);
      ASSERT_EQ(read.bytes.size(), CheckedBytes(read.shape, DTypeOf(read.dtype).size));
      ++accepted;
    } catch (const Error& error) {
      ASSERT_EQ(error.status(), TORCHRUN_BAD_INPUT);
    }
  }
  EXPECT_GT(accepted, 100);
}

TEST(Npy, TurnsBigEndianColumnsIntoLittleEndianRows) {
  const Array read = Parsed(WithHeader("{\"shape\": (2L, 3L), \"fortran_order\": True, \"descr\": \">i2\"}\n") +
                            std::string("\0\1\0\4\0\2\0\5\0\3\0\6", 12));
  EXPECT_EQ(std::string(read.bytes.begin(), read.bytes.end()), std::string("\1\0\2\0\3\0\4\0\5\0\6\0", 12));
}

TEST(Npy, RefusesAnAbsurdShapeBeforeAllocating) {
  for (const char* shape : {"(4294967296, 4294967296)", "(0, 9223372036854775807, 9223372036854775807)", "(-1,)"}) {
    EXPECT_THROW(Parsed(WithHeader(std::string("{'descr': '<f4', 'fortran_order': False, 'shape': ") + shape + "}")),
                 Error);
  }
}

}  // namespace
}  // namespace torchrun
