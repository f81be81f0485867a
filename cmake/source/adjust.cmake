# Included after PyTorch's project(), so that its source needs no patch.

# PyTorch relies on its searches for LAPACK or oneDNN to include this, and both may be skipped.
include(CheckFunctionExists)

# Not in CMAKE_CXX_FLAGS, which PyTorch records in the library.
add_compile_options("-ffile-prefix-map=${CMAKE_CURRENT_LIST_DIR}/=")
if(CMAKE_SYSROOT)
  add_compile_options("-ffile-prefix-map=${CMAKE_SYSROOT}/=/")
endif()
# So that a link can leave out each function that nothing reaches.
add_compile_options(-ffunction-sections -fdata-sections)

# PyTorch compiles each kernel a second time if the compiler has SVE, whether or not the CPU does.
if(NOT TORCHPKG_SVE_KERNELS)
  foreach(probe CXX_HAS_SVE CXX_HAS_SVE256)
    set(${probe} OFF CACHE INTERNAL "")
  endforeach()
endif()

function(torchpkg_targets_under folder result)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    torchpkg_targets_under("${child}" more)
    list(APPEND targets ${more})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

function(torchpkg_sources_matching target pattern result)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "${pattern}")
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

# PyTorch appends -mcpu=generic to oneDNN's flags. A target's own options come later, and win.
function(torchpkg_suit_onednn_to_cpu)
  torchpkg_targets_under("${CMAKE_SOURCE_DIR}" targets)
  list(FILTER targets INCLUDE REGEX "^dnnl_(common|cpu)")
  if(targets)
    set_property(TARGET ${targets} APPEND PROPERTY COMPILE_OPTIONS ${TORCHPKG_CPU_FLAGS})
  endif()
endfunction()
cmake_language(DEFER CALL torchpkg_suit_onednn_to_cpu)

# On ARM, oneDNN's own matrix product is a plain loop, and its convolutions go through that.
set(TORCHPKG_CBLAS_FOLDER "${CMAKE_CURRENT_LIST_DIR}")
function(torchpkg_give_onednn_the_blas)
  if(TARGET dnnl_cpu)
    torchpkg_sources_matching(dnnl_cpu "/gemm/gemm\\.cpp$" gemm)
    set_property(SOURCE ${gemm} TARGET_DIRECTORY dnnl_cpu APPEND PROPERTY COMPILE_OPTIONS
      -DUSE_CBLAS "-iquote${TORCHPKG_CBLAS_FOLDER}")
  endif()
endfunction()
cmake_language(DEFER CALL torchpkg_give_onednn_the_blas)

# With neither SVE nor the Arm Compute Library, oneDNN's GELU is a plain loop, and PyTorch's own is vectorised.
set(TORCHPKG_WITHOUT_ONEDNN "${CMAKE_CURRENT_LIST_DIR}/without_onednn.h")
function(torchpkg_keep_gelu_from_onednn)
  torchpkg_sources_matching(torch_cpu "/native/Activation\\.cpp$" file)
  if(file AND USE_MKLDNN AND NOT (USE_MKLDNN_ACL OR TORCHPKG_SVE_KERNELS OR USE_SYSTEM_LIBS))
    set_property(SOURCE ${file} TARGET_DIRECTORY torch_cpu APPEND PROPERTY COMPILE_OPTIONS
      -include "${TORCHPKG_WITHOUT_ONEDNN}")
    torchpkg_leave_without_header(${file})
  endif()
endfunction()
if(TORCH_BUILD_VERSION VERSION_LESS 2.7)
  cmake_language(DEFER CALL torchpkg_keep_gelu_from_onednn)
endif()

set(TORCHPKG_QUANTIZED_ENGINE "${CMAKE_CURRENT_LIST_DIR}/quantized_engine.cpp")
function(torchpkg_choose_quantized_engine)
  if(USE_PYTORCH_QNNPACK AND NOT USE_MKLDNN)
    target_sources(torch_cpu PRIVATE "${TORCHPKG_QUANTIZED_ENGINE}")
  endif()
endfunction()
cmake_language(DEFER CALL torchpkg_choose_quantized_engine)

include("${CMAKE_CURRENT_LIST_DIR}/shorten.cmake")
