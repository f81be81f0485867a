"""`torchpkg upgrade`: this torchpkg's own parts, in an SDK that an earlier one built."""
