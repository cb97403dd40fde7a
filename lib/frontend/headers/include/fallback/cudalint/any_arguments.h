// Declares a library call whose arguments no check looks at.
#pragma once

#include <library_types.h>

#define CUDALINT_LIBRARY_CALL(Status, name) extern "C" Status name(...)
