#include <ATen/cuda/DeviceUtils.cuh>

#include "THC.h"
