// A stand-in for what a PyTorch extension includes.
#pragma once

#include "../pybind11/pybind11.h"
#include "library.h"

namespace py = pybind11;
