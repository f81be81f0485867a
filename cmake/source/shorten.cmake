# What shortens PyTorch's compile. Kernels, dispatch and the interpreter keep PyTorch's own optimisation.

# Looking for warnings takes time, and they are for PyTorch's authors.
add_compile_options(-w)

# Code that inference does not run, or runs only while a model loads.
set(TORCHPKG_COLD_FILES
  "/Register(Schema|Meta|Functionalization|Sparse|Nested|Lazy|AutogradLazy|ZeroTensor)[^/]*\\.cpp$"
  "/autograd/generated/(VariableType|TraceType|Functions|ViewFuncs)[^/]*\\.cpp$"
  "/lazy/generated/")
list(JOIN TORCHPKG_COLD_FILES "|" TORCHPKG_COLD_FILES)
# The first has a -march of its own. The others clash with names that they do not expect to be declared.
set(TORCHPKG_WITHOUT_HEADER "/(BlasKernel|PixelShuffle|TensorMethods|TensorTransformations|UfuncCPU_add)\\.cpp$")
set(TORCHPKG_PRECOMPILED_HEADER "${CMAKE_CURRENT_LIST_DIR}/precompiled.h")

function(torchpkg_shorten_compile)
  get_target_property(cold torch_cpu SOURCES)
  list(FILTER cold INCLUDE REGEX "${TORCHPKG_COLD_FILES}")
  if(cold AND TORCHPKG_COLD_OPTIMIZATION)
    set_property(SOURCE ${cold} TARGET_DIRECTORY torch_cpu APPEND PROPERTY COMPILE_OPTIONS -O1)
  endif()
  get_target_property(apart torch_cpu SOURCES)
  list(FILTER apart INCLUDE REGEX "${TORCHPKG_WITHOUT_HEADER}")
  if(apart)
    set_property(SOURCE ${apart} TARGET_DIRECTORY torch_cpu PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  endif()
  if(TORCHPKG_WIDE_PRECOMPILED_HEADER)
    target_precompile_headers(torch_cpu PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${TORCHPKG_PRECOMPILED_HEADER}>")
    # With a time in it, ccache would take each precompiled header for a new one.
    target_compile_options(torch_cpu PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
  endif()
endfunction()
cmake_language(DEFER CALL torchpkg_shorten_compile)
