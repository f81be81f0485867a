"""One search loop, with two subjects: a model's settings, and a C++ kernel's variants."""
