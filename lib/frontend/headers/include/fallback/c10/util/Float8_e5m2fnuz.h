#include "../../cudalint/torch_types.h"
