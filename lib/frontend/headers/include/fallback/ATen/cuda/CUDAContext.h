#include "../../cudalint/torch_cuda.h"
#include "../ATen.h"
