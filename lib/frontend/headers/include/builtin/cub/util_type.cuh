#include "../cudalint/cub_basics.h"
