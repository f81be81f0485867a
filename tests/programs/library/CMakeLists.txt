cmake_minimum_required(VERSION 3.18)
project(library CXX)

find_package(Torch REQUIRED)
add_executable(library library.cpp)
target_compile_options(library PRIVATE -Wall -Wextra -Werror)
target_link_libraries(library PRIVATE torchpkg::runner)
