cmake_minimum_required(VERSION 3.18)
project(digit CXX)

find_package(Torch REQUIRED)

add_executable(digit digit.cpp)
target_link_libraries(digit PRIVATE ${TORCH_LIBRARIES})
