"""An SDK: its manifest, how it is put together, and how its programs are started."""
