#include "../../cudalint/torch_random.h"
