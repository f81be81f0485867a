"""llama.cpp as a peer: its libraries, its model files, and a program that calls it."""
