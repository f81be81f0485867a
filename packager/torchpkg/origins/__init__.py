"""Where libtorch comes from. Each origin yields a raw tree."""
