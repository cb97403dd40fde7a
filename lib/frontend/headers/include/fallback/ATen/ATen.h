// A stand-in for ATen, so that kernels and their launches parse where PyTorch is not installed.
#pragma once

#include "../cudalint/torch_dispatch.h"
#include "../cudalint/torch_tensor.h"

// Extensions count on getting these through PyTorch.
#include <iostream>
#include <memory>
#include <sstream>
