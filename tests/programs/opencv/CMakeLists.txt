cmake_minimum_required(VERSION 3.18)
project(opencv CXX)

find_package(Torch REQUIRED)
set(lib "${DEBIAN}/usr/lib/aarch64-linux-gnu")
add_executable(opencv opencv.cxx)
target_include_directories(opencv SYSTEM PRIVATE "${DEBIAN}/usr/include/opencv4" "${DEBIAN}/usr/include/aarch64-linux-gnu/opencv4")
target_link_libraries(opencv PRIVATE "${lib}/libopencv_imgproc.so" "${lib}/libopencv_core.so" torch)
