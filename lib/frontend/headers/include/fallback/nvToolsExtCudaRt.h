// The old name; the real header may be there under the new one.
#include <nvtx3/nvToolsExtCudaRt.h>
