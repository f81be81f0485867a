// The file that starts with this is compiled as in a PyTorch without oneDNN.
#include <ATen/Config.h>
#undef AT_MKLDNN_ENABLED
#define AT_MKLDNN_ENABLED() 0
