#include "../../cudalint/cub_device.h"
