# Tests of the parts of the runner that need no libtorch, under sanitizers.
cmake_minimum_required(VERSION 3.22)
project(torchrun_tests CXX)

set(CMAKE_CXX_STANDARD 17)
set(TORCHRUN_DEVELOP ON)
set(SANITIZERS address,undefined CACHE STRING "As -fsanitize takes them")
add_compile_options(-fsanitize=${SANITIZERS} -fno-sanitize-recover=all)
add_link_options(-fsanitize=${SANITIZERS})
add_subdirectory(../../cpp runner)
# The rest runs for less time than optimising it would take.
target_compile_options(torchrun_kernels PRIVATE -O1)
# In unrolled tiles, these take a third of the compile, and AddressSanitizer sees a bad access anyway.
target_compile_options(torchrun_kernels PRIVATE -fno-sanitize=null,pointer-overflow,object-size)

find_package(GTest REQUIRED)
file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(torchrun_tests ${tests})
set_target_properties(torchrun_tests PROPERTIES UNITY_BUILD ON)
target_link_libraries(torchrun_tests PRIVATE
  torchrun_reader torchrun_measuring torchrun_engine torchrun_kernels torchrun_base GTest::gtest_main)
