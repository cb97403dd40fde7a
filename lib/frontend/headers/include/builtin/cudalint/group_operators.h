// The operators of cooperative groups' reductions and scans.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define CUDALINT_GROUP_OPERATOR(name, formula)                                                               \
  template <class Value>                                                                                     \
  struct name {                                                                                              \
    CUDALINT_DEVICE Value operator()(Value a, Value b) const { return formula; }                             \
  };
CUDALINT_GROUP_OPERATOR(plus, (a + b))
CUDALINT_GROUP_OPERATOR(less, (b < a ? b : a))
CUDALINT_GROUP_OPERATOR(greater, (a < b ? b : a))
CUDALINT_GROUP_OPERATOR(bit_and, (a & b))
CUDALINT_GROUP_OPERATOR(bit_or, (a | b))
CUDALINT_GROUP_OPERATOR(bit_xor, (a ^ b))
#undef CUDALINT_GROUP_OPERATOR

} // namespace cooperative_groups
