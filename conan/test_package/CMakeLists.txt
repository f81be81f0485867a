cmake_minimum_required(VERSION 3.18)
project(read_digit CXX)

find_package(Torch REQUIRED)

add_executable(read_digit read_digit.cpp)
target_link_libraries(read_digit PRIVATE ${TORCH_LIBRARIES})
target_compile_options(read_digit PRIVATE -O0)  # it only has to compile quickly
