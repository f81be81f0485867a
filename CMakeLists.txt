# Builds the Python module. The runner itself is compiled against each SDK by `torchpkg build`.
cmake_minimum_required(VERSION 3.22)
project(torchpkg LANGUAGES CXX)

set(PYBIND11_FINDPYTHON ON)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(_native NO_EXTRAS
  cpp/python/kernels.cpp
  cpp/python/module.cpp
  cpp/python/remote.cpp
  cpp/session/answers/comparison.cpp
  cpp/client/library.cpp
  cpp/base/machine/cpu_features.cpp
  cpp/base/options.cpp
  cpp/base/sample_files.cpp
  cpp/base/text.cpp
  cpp/base/values.cpp
  cpp/client/wire.cpp
  cpp/kernels/table.cpp)
set_target_properties(_native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5)  # one unit for each of two cores
target_compile_features(_native PRIVATE cxx_std_17)
target_include_directories(_native PRIVATE cpp cpp/include cpp/third_party)
target_link_libraries(_native PRIVATE ${CMAKE_DL_LIBS})
install(TARGETS _native DESTINATION torchpkg)
