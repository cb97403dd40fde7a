// A copy in a system folder would not match the built-in declarations.
#include "../fallback/cuda_gl_interop.h"
