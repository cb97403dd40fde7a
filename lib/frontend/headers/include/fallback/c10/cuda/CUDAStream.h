#include "../../cudalint/torch_cuda.h"
