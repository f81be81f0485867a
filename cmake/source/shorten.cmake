# What shortens PyTorch's compile. Kernels, dispatch and the interpreter keep PyTorch's own optimisation.

# Looking for warnings takes time, and they are for PyTorch's authors.
add_compile_options(-w)
# GCC collects its garbage from 256 MB on, which takes a tenth of its time. This makes it 1 GB, of a job's 2.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=524288>")

# Code that inference does not run, or runs only while a model loads.
set(TORCHPKG_COLD_FILES
  "/Register(Schema|Meta|Functionalization|Sparse|Nested|Lazy|AutogradLazy|ZeroTensor)[^/]*\\.cpp$"
  "/autograd/generated/(VariableType|TraceType|Functions|ViewFuncs)[^/]*\\.cpp$"
  "/autograd/FunctionsManual\\.cpp$"
  "/(ATen/functorch|csrc/lazy|csrc/api/src/optim)/"
  "/csrc/jit/(codegen|mobile|passes/quantization|runtime/static|tensorexpr)/")
list(JOIN TORCHPKG_COLD_FILES "|" TORCHPKG_COLD_FILES)

include("${CMAKE_CURRENT_LIST_DIR}/precompile.cmake")

function(torchpkg_shorten_compile)
  torchpkg_sources_matching(torch_cpu "${TORCHPKG_COLD_FILES}" cold)
  if(cold AND TORCHPKG_COLD_OPTIMIZATION)
    set_property(SOURCE ${cold} TARGET_DIRECTORY torch_cpu APPEND PROPERTY COMPILE_OPTIONS -O1)
  else()
    set(cold "")
  endif()
  torchpkg_precompile_header("${cold}")
  # oneDNN's graph compiler serves only a fuser that is off by default.
  torchpkg_targets_under("${CMAKE_SOURCE_DIR}" graph)
  list(FILTER graph INCLUDE REGEX "^dnnl_graph_(backend|interface|utils)")
  if(graph AND TORCHPKG_COLD_OPTIMIZATION)
    set_property(TARGET ${graph} APPEND PROPERTY COMPILE_OPTIONS -O1)
  endif()
endfunction()
cmake_language(DEFER CALL torchpkg_shorten_compile)
