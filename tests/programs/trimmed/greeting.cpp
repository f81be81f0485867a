#include "small.h"

const std::string kGreeting = "set up as the library loads";
