// CUB's device-wide algorithms. Their kernels are not the project's, so any arguments will do.
#pragma once

#include "cub_basics.h"

namespace cub {

#define CUDALINT_ALGORITHM(name)                                                                             \
  template <class... Arguments>                                                                              \
  static cudaError_t name(Arguments&&...)
#define CUDALINT_SORTS                                                                                       \
  CUDALINT_ALGORITHM(SortKeys);                                                                              \
  CUDALINT_ALGORITHM(SortKeysDescending);                                                                    \
  CUDALINT_ALGORITHM(SortPairs);                                                                             \
  CUDALINT_ALGORITHM(SortPairsDescending);                                                                   \
  CUDALINT_ALGORITHM(StableSortKeys);                                                                        \
  CUDALINT_ALGORITHM(StableSortPairs)

struct DeviceReduce {
  CUDALINT_ALGORITHM(Reduce);
  CUDALINT_ALGORITHM(ReduceByKey);
  CUDALINT_ALGORITHM(TransformReduce);
  CUDALINT_ALGORITHM(Sum);
  CUDALINT_ALGORITHM(Min);
  CUDALINT_ALGORITHM(Max);
  CUDALINT_ALGORITHM(ArgMin);
  CUDALINT_ALGORITHM(ArgMax);
};
struct DeviceSegmentedReduce : DeviceReduce {};
struct DeviceScan {
  CUDALINT_ALGORITHM(InclusiveSum);
  CUDALINT_ALGORITHM(ExclusiveSum);
  CUDALINT_ALGORITHM(InclusiveScan);
  CUDALINT_ALGORITHM(ExclusiveScan);
  CUDALINT_ALGORITHM(InclusiveSumByKey);
  CUDALINT_ALGORITHM(ExclusiveSumByKey);
};
struct DeviceSelect {
  CUDALINT_ALGORITHM(If);
  CUDALINT_ALGORITHM(Flagged);
  CUDALINT_ALGORITHM(Unique);
  CUDALINT_ALGORITHM(UniqueByKey);
};
struct DevicePartition : DeviceSelect {};
struct DeviceRunLengthEncode {
  CUDALINT_ALGORITHM(Encode);
  CUDALINT_ALGORITHM(NonTrivialRuns);
};
struct DeviceHistogram {
  CUDALINT_ALGORITHM(HistogramEven);
  CUDALINT_ALGORITHM(HistogramRange);
};
struct DeviceRadixSort {
  CUDALINT_SORTS;
};
struct DeviceMergeSort {
  CUDALINT_SORTS;
};
struct DeviceSegmentedSort {
  CUDALINT_SORTS;
};
struct DeviceSegmentedRadixSort {
  CUDALINT_SORTS;
};

#undef CUDALINT_SORTS
#undef CUDALINT_ALGORITHM

} // namespace cub
