#include "../../cuda/Atomic.cuh"
