// Since CUDA 12.9 this header is only in nvtx3/.
#if __has_include_next(<nvToolsExt.h>) && !__has_include(<nvtx3/nvToolsExt.h>)
#include_next <nvToolsExt.h>
#else
#include <nvtx3/nvToolsExt.h>
#endif
