"""`torchpkg bundle --trim-to`: libtorch linked again, with only what some models reach."""
