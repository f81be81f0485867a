# Tests of the parts of the runner that need no libtorch, under AddressSanitizer and UBSan.
cmake_minimum_required(VERSION 3.22)
project(torchrun_tests CXX)

find_package(GTest REQUIRED)
find_package(OpenMP REQUIRED)

set(CPP ${CMAKE_CURRENT_SOURCE_DIR}/../../cpp)
file(GLOB tested ${CPP}/common/*.cpp ${CPP}/kernels/*.cpp)
file(GLOB tests *_test.cpp)
add_executable(torchrun_tests ${tested} ${tests})
set_target_properties(torchrun_tests PROPERTIES CXX_STANDARD 17 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 14)
target_include_directories(torchrun_tests PRIVATE ${CPP} ${CPP}/include)
target_compile_options(torchrun_tests PRIVATE -Og -fsanitize=address,undefined -fno-sanitize-recover=all)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(torchrun_tests PRIVATE -mavx2 -mfma)
endif()
target_link_options(torchrun_tests PRIVATE -fsanitize=address,undefined)
target_link_libraries(torchrun_tests PRIVATE GTest::gtest_main OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
