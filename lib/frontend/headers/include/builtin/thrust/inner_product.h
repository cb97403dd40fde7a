#include "../cudalint/thrust_algorithms.h"
