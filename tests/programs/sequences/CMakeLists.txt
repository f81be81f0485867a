cmake_minimum_required(VERSION 3.18)
project(sequences CXX)

find_package(torchpkg REQUIRED)

add_executable(sequences sequences.cpp)
target_link_libraries(sequences PRIVATE torchpkg::runtime)
