# The runner. `torchpkg build` and the tests build it from here.
cmake_minimum_required(VERSION 3.22)
project(torchrun LANGUAGES CXX)

set(TORCHRUN_TORCH "" CACHE PATH "A folder with libtorch's include and lib. Without one, only what needs none is built")
set(TORCHRUN_TORCH_DEFINITIONS "" CACHE STRING "Those that libtorch was built with")
set(TORCHRUN_OPENMP -fopenmp CACHE STRING "How to link the OpenMP runtime")
set(TORCHRUN_OWN_LIBSTDCXX "" CACHE STRING "How to link the C++ library into what needs no libtorch")
set(TORCHRUN_STRIP "" CACHE STRING "How the linker leaves the names of functions out of the library without libtorch")
option(TORCHRUN_DEVELOP "Make every warning an error, spend memory to save time, and build check_kernels" OFF)

if(NOT CMAKE_CXX_STANDARD)
  set(CMAKE_CXX_STANDARD 17)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_SKIP_RPATH ON)  # torchpkg sets relative ones
include(CheckCXXCompilerFlag)
include(CheckCXXSourceCompiles)

add_library(torchrun_flags INTERFACE)
target_include_directories(torchrun_flags INTERFACE . include)
target_include_directories(torchrun_flags SYSTEM INTERFACE third_party)
target_compile_definitions(torchrun_flags INTERFACE ${TORCHRUN_TORCH_DEFINITIONS})
target_compile_options(torchrun_flags INTERFACE -pthread -pipe -ffunction-sections -fdata-sections)
# Each SDK has libtorch's headers anew, so Ninja must not watch system headers.
target_compile_options(torchrun_flags INTERFACE -MMD)
target_link_libraries(torchrun_flags INTERFACE -pthread ${CMAKE_DL_LIBS})
if(TORCHRUN_DEVELOP)
  target_compile_options(torchrun_flags INTERFACE -Wall -Wextra -Werror)
  target_compile_options(torchrun_flags INTERFACE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1572864>)
endif()

# The sources of these folders, compiled as one unit, since libtorch's headers take seconds every time they are read.
function(torchrun_part name)
  add_library(torchrun_${name} OBJECT)
  set_target_properties(torchrun_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(torchrun_${name} PUBLIC torchrun_flags)
  string(REGEX REPLACE "([][*?])" "[\\1]" here "${CMAKE_CURRENT_SOURCE_DIR}")
  foreach(folder IN LISTS ARGN)
    file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS "${here}/${folder}/*.cpp")
    target_sources(torchrun_${name} PRIVATE ${sources})
  endforeach()
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(instruction_sets kernels/isa/arm64)
else()
  set(instruction_sets kernels/isa/x86_64)
endif()

add_subdirectory(third_party)
torchrun_part(base base base/inputs base/machine)
torchrun_part(measuring session/answers session/timing)
torchrun_part(engine plan plan/steps session)
torchrun_part(operators plan/operators)
torchrun_part(saved plan/file runtime)
# Sizes come from files and callers, and are checked after they are computed. Integers wrap in PyTorch too.
target_compile_options(torchrun_engine PRIVATE -fwrapv)
target_compile_options(torchrun_saved PRIVATE -fwrapv)
target_compile_options(torchrun_operators PRIVATE -fwrapv -fno-math-errno -ftree-vectorize -ffp-contract=off)
torchrun_part(reader reader)
target_link_libraries(torchrun_reader PUBLIC torchrun_zlib)
torchrun_part(kernels kernels kernels/check ${instruction_sets})
target_compile_options(torchrun_kernels PRIVATE -ffp-contract=fast -fno-math-errno)
# From GCC 14, that pass copies vectors inside the loops of small tiles.
check_cxx_compiler_flag(-mearly-ra=none TORCHRUN_HAS_EARLY_RA)
target_compile_options(torchrun_kernels PRIVATE $<$<BOOL:${TORCHRUN_HAS_EARLY_RA}>:-mearly-ra=none>)

# The file of an instruction set gives its flags in its first line. It is left out where the compiler lacks them.
get_target_property(sources torchrun_kernels SOURCES)
list(FILTER sources INCLUDE REGEX /isa/)
foreach(source IN LISTS sources)
  file(STRINGS "${source}" line LIMIT_COUNT 1)
  string(REPLACE "// Flags: " "" flags "${line}")
  string(MAKE_C_IDENTIFIER "TORCHRUN_HAS${flags}" supported)
  set(CMAKE_REQUIRED_FLAGS "${flags}")
  # GCC 9 takes SVE's flag, and has no header for it.
  check_cxx_source_compiles("#ifdef __ARM_FEATURE_SVE\n#include <arm_sve.h>\n#endif\nint main() {}" ${supported})
  unset(CMAKE_REQUIRED_FLAGS)
  set_source_files_properties("${source}" PROPERTIES COMPILE_FLAGS "${flags}" SKIP_UNITY_BUILD_INCLUSION ON)
  if(NOT ${supported})
    set_source_files_properties("${source}" PROPERTIES HEADER_FILE_ONLY ON)
  endif()
endforeach()

if(TORCHRUN_DEVELOP)
  torchrun_part(tester kernels/check/command)
  add_executable(check_kernels)
  target_link_libraries(check_kernels PRIVATE torchrun_tester torchrun_kernels torchrun_base)
endif()

set(without_libtorch torchrun_saved torchrun_operators torchrun_reader torchrun_measuring torchrun_engine torchrun_kernels torchrun_base)

# Idle threads and the guard of mapped files may outlive a dlclose(). A program may have both libraries, and each calls its own.
function(torchrun_library name)
  add_library(${name} SHARED)
  target_link_options(${name} PRIVATE LINKER:--no-undefined,-z,nodelete,-Bsymbolic-functions)
  target_link_libraries(${name} PRIVATE ${ARGN} ${without_libtorch})
endfunction()

# It gives only the C interface, and has its own libstdc++. So it suits a program of any compiler, on any distribution.
torchrun_part(alone runtime/alone)
torchrun_library(torchpkg_runtime torchrun_alone)
target_link_options(torchpkg_runtime PRIVATE ${TORCHRUN_OWN_LIBSTDCXX} $<$<BOOL:${TORCHRUN_STRIP}>:LINKER:${TORCHRUN_STRIP}>
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/runtime/alone/exports.map")

if(NOT TORCHRUN_TORCH)
  set_target_properties(torchpkg_runtime torchrun_alone torchrun_saved torchrun_operators PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

torchrun_part(api api library)
torchrun_part(model lowering/model lowering/model/exported)
torchrun_part(lowering lowering lowering/patterns lowering/passes lowering/saving)
foreach(part torchrun_api torchrun_model torchrun_lowering)
  target_include_directories(${part} SYSTEM PRIVATE
    "${TORCHRUN_TORCH}/include" "${TORCHRUN_TORCH}/include/torch/csrc/api/include"
    "${TORCHRUN_TORCH}/include/third_party")
  # These only steer, so they compile at a level that takes half as long.
  target_compile_options(${part} PRIVATE -O1)
  if(NOT TORCHRUN_DEVELOP)
    # They collect garbage early, so that two compilers together take about 2 GB.
    target_compile_options(${part} PRIVATE --param=ggc-min-expand=20 --param=ggc-min-heapsize=393216)
  endif()
endforeach()

torchrun_library(torchrun torchrun_api torchrun_lowering torchrun_model)
target_link_directories(torchrun PRIVATE "${TORCHRUN_TORCH}/lib")
target_link_libraries(torchrun PRIVATE torch_cpu c10 ${TORCHRUN_OPENMP})

# Empty. It stands in for PyTorch's Python bindings, to which libraries of operators are linked without using them.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(no_python SHARED "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
set_target_properties(no_python PROPERTIES NO_SONAME ON)
target_link_options(no_python PRIVATE -nostdlib LINKER:-soname,libtorch_python.so)

torchrun_part(cli cli client)
target_compile_options(torchrun_cli PRIVATE -O1)
add_executable(torchrun-cpp)
target_link_options(torchrun-cpp PRIVATE ${TORCHRUN_OWN_LIBSTDCXX})
target_link_libraries(torchrun-cpp PRIVATE torchrun_cli torchrun_reader torchrun_measuring torchrun_base)
