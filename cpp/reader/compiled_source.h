// What the C++ source in an AOTInductor package says of the compiled code. That code trusts its arguments: the source
// has checks, but they are off by default, and do not cover all that the code assumes.
#pragma once

#include <set>

#include "reader/program.h"

namespace torchrun::exported {

struct CompiledInput {
  std::string dtype;
  std::vector<Size> sizes = {};
  std::map<size_t, int64_t> fixed_strides = {};
  // The axes from the outermost in memory, where strides vary with the sizes and the source has them.
  std::vector<int64_t> axis_order = {};
};

struct CompiledSource {
  std::vector<CompiledInput> inputs;
  std::map<std::string, Range> ranges;
  std::vector<std::string> guards;                     // as a strict export spells them
  std::set<std::string> constants, written_constants;  // by their names in the module
};

CompiledSource ReadCompiledSource(const std::string& source);

}  // namespace torchrun::exported
