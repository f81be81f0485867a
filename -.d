CXX-DetectStdlib.o: \
 /work/main/.venv/lib/python3.11/site-packages/cmake/data/share/cmake-4.5/Modules/CXX-DetectStdlib.h
