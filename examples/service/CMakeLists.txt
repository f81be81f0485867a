cmake_minimum_required(VERSION 3.18)
project(service CXX)

find_package(Torch REQUIRED)

add_executable(service service.cpp)
target_link_libraries(service PRIVATE torchpkg::runner)
