cmake_minimum_required(VERSION 3.22)
# `torchpkg backend build` takes the device's name from this line.
project(torch_mydevice CXX)

find_package(Torch REQUIRED)

add_library(torch_mydevice SHARED
  src/operators.cpp
  src/runtime.cpp
  src/tensors.cpp
  src/simulated_driver.cpp)  # replace this one with your driver
target_include_directories(torch_mydevice PRIVATE include)
target_link_libraries(torch_mydevice PRIVATE torch)
set_target_properties(torch_mydevice PROPERTIES CXX_VISIBILITY_PRESET hidden)

# --driver-root DIR is searched by these, and the libraries that you link go into the SDK:
# find_path(VENDOR_INCLUDE vendor.h REQUIRED)
# find_library(VENDOR_LIBRARY vendor REQUIRED)
# target_include_directories(torch_mydevice PRIVATE ${VENDOR_INCLUDE})
# target_link_libraries(torch_mydevice PRIVATE ${VENDOR_LIBRARY})
