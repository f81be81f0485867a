# The project that `torchpkg verify` builds against a moved copy of an SDK.
cmake_minimum_required(VERSION 3.18)
project(consumer CXX)

# It sets no C++ standard and no string ABI: the SDK must pass both on.
find_package(Torch REQUIRED)
if(TARGET torchpkg::runner)  # the package of an earlier SDK left the run path to the toolchain file
  unset(CMAKE_BUILD_RPATH)
endif()
find_package(OpenMP REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE ${TORCH_LIBRARIES} OpenMP::OpenMP_CXX)
