cmake_minimum_required(VERSION 3.18)
project(plan CXX)

find_package(torchpkg REQUIRED)

add_executable(read_digit read_digit.cpp)
target_link_libraries(read_digit PRIVATE torchpkg::runtime)
