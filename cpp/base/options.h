// The one table of the runner's options. It gives the flags and their help, the options of the C interface, what a
// tuned configuration may set, the settings of a report, and Python's keywords.
#pragma once

#include <variant>

#include "base/settings.h"

namespace torchrun {

enum class Scope {
  kCommand,  // only torchrun-cpp has it
  kProcess,  // applies to the whole process, once the model is opened
  kModel,    // fixed when the model is opened
  kCall,     // given then as a default, or with a request
  kRequest,  // says what a request runs on, or how it measures
};

struct Option {
  template <typename... Types>
  using MemberOfAny = std::variant<Types Settings::*...>;
  using Field =
      MemberOfAny<bool, int, int64_t, std::string, std::optional<int>, std::optional<int64_t>, std::optional<double>,
                  std::optional<std::string>, std::vector<int>, std::vector<std::string>>;
  struct Range {
    int64_t least, most;
  };

  const char* name;
  // As the help shows it. Null is a switch, "a|b" are the only choices, and "A,B,..." is a list in one value.
  // Any other option whose field is a list may be repeated.
  const char* value;
  Field field;
  Scope scope;
  const char* key;   // in Python and in a report's settings, if it is there
  const char* help;  // null hides it
  Range range = {0, INT64_MAX};
  // None of those names a file, so that a configuration cannot make the runner load code.
  bool is_tunable = false;

  bool IsCommaList() const;
};

const std::vector<Option>& Options();
const Option* FindOption(const std::string& name);
std::string Usage();

}  // namespace torchrun
