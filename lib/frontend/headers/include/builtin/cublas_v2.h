// A copy in a system folder would not match the built-in declarations.
#include "../fallback/cublas_v2.h"
