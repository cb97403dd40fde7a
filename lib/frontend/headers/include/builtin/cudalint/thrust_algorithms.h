// Thrust's algorithms, as declarations for the host that take any arguments.
#pragma once

#include "../cuda/functional"
#include "thrust_containers.h"

// Programs count on getting these through Thrust.
#include <algorithm>
#include <iostream>
#include <system_error>
#include <tuple>

namespace thrust {

using ::cuda::maximum;
using ::cuda::minimum;
using std::distance;
using std::divides;
using std::equal_to;
using std::get;
using std::greater;
using std::greater_equal;
using std::less;
using std::less_equal;
using std::make_pair;
using std::make_tuple;
using std::max;
using std::min;
using std::minus;
using std::multiplies;
using std::negate;
using std::not_equal_to;
using std::pair;
using std::plus;
using std::system_error;
using std::tie;
using std::tuple;

template <class Value>
CUDALINT_BOTH void swap(Value& a, Value& b) {
  Value first = a;
  a = b;
  b = first;
}
template <class Element>
void swap(device_vector<Element>&, device_vector<Element>&);

struct __Policy {
  __Policy on(cudaStream_t) const;
  template <class Allocator>
  __Policy operator()(Allocator&&) const;
};
constexpr __Policy host{}, device{}, seq{};
namespace cuda {
constexpr __Policy par{}, par_nosync{};
} // namespace cuda

template <class Value>
struct counting_iterator : device_ptr<Value> {
  explicit counting_iterator(Value first = Value());
};
template <class Value>
struct constant_iterator : device_ptr<Value> {
  explicit constant_iterator(Value);
};
template <class Value>
counting_iterator<Value> make_counting_iterator(Value);
template <class Value>
constant_iterator<Value> make_constant_iterator(Value);
device_ptr<char> make_discard_iterator();
template <class... Iterators>
device_ptr<tuple<typename std::iterator_traits<Iterators>::value_type...>>
    make_zip_iterator(tuple<Iterators...>);
template <class Iterator, class Function>
auto make_transform_iterator(Iterator first, Function function)
    -> device_ptr<typename std::decay<decltype(function(*first))>::type>;
template <class Iterator, class Indices>
Iterator make_permutation_iterator(Iterator, Indices);

/// The type of an algorithm's argument, counted without the policy that may come first.
template <size_t Index, class... Arguments>
struct __Argument : std::tuple_element<Index, tuple<Arguments...>> {};
template <size_t Index, class... Arguments>
struct __Argument<Index, __Policy, Arguments...> : __Argument<Index, Arguments...> {};

#define CUDALINT_ARGUMENT(index) typename __Argument<index, Arguments...>::type
#define CUDALINT_ARGUMENTS(first, second) pair<CUDALINT_ARGUMENT(first), CUDALINT_ARGUMENT(second)>
#define CUDALINT_ALGORITHM(name, ...)                                                                        \
  template <class... Arguments>                                                                              \
  __VA_ARGS__ name(Arguments...)
CUDALINT_ALGORITHM(fill, void);
CUDALINT_ALGORITHM(fill_n, void);
CUDALINT_ALGORITHM(generate, void);
CUDALINT_ALGORITHM(sequence, void);
CUDALINT_ALGORITHM(tabulate, void);
CUDALINT_ALGORITHM(for_each, void);
CUDALINT_ALGORITHM(for_each_n, void);
CUDALINT_ALGORITHM(sort, void);
CUDALINT_ALGORITHM(stable_sort, void);
CUDALINT_ALGORITHM(sort_by_key, void);
CUDALINT_ALGORITHM(stable_sort_by_key, void);
CUDALINT_ALGORITHM(reverse, void);
CUDALINT_ALGORITHM(replace, void);
CUDALINT_ALGORITHM(replace_if, void);
CUDALINT_ALGORITHM(transform, void);
CUDALINT_ALGORITHM(gather, void);
CUDALINT_ALGORITHM(scatter, void);
CUDALINT_ALGORITHM(inclusive_scan_by_key, void);
CUDALINT_ALGORITHM(exclusive_scan_by_key, void);
CUDALINT_ALGORITHM(find, CUDALINT_ARGUMENT(0));
CUDALINT_ALGORITHM(find_if, CUDALINT_ARGUMENT(0));
CUDALINT_ALGORITHM(min_element, CUDALINT_ARGUMENT(0));
CUDALINT_ALGORITHM(max_element, CUDALINT_ARGUMENT(0));
CUDALINT_ALGORITHM(unique, CUDALINT_ARGUMENT(0));
CUDALINT_ALGORITHM(remove, CUDALINT_ARGUMENT(0));
CUDALINT_ALGORITHM(remove_if, CUDALINT_ARGUMENT(0));
CUDALINT_ALGORITHM(partition, CUDALINT_ARGUMENT(0));
CUDALINT_ALGORITHM(lower_bound, CUDALINT_ARGUMENT(0));
CUDALINT_ALGORITHM(upper_bound, CUDALINT_ARGUMENT(0));
CUDALINT_ALGORITHM(copy, CUDALINT_ARGUMENT(2));
CUDALINT_ALGORITHM(copy_n, CUDALINT_ARGUMENT(2));
CUDALINT_ALGORITHM(copy_if, CUDALINT_ARGUMENT(2));
CUDALINT_ALGORITHM(unique_copy, CUDALINT_ARGUMENT(2));
CUDALINT_ALGORITHM(inclusive_scan, CUDALINT_ARGUMENT(2));
CUDALINT_ALGORITHM(exclusive_scan, CUDALINT_ARGUMENT(2));
CUDALINT_ALGORITHM(adjacent_difference, CUDALINT_ARGUMENT(2));
CUDALINT_ALGORITHM(transform_reduce, CUDALINT_ARGUMENT(3));
CUDALINT_ALGORITHM(inner_product, CUDALINT_ARGUMENT(3));
CUDALINT_ALGORITHM(minmax_element, CUDALINT_ARGUMENTS(0, 0));
CUDALINT_ALGORITHM(unique_by_key, CUDALINT_ARGUMENTS(0, 2));
CUDALINT_ALGORITHM(unique_by_key_copy, CUDALINT_ARGUMENTS(3, 4));
CUDALINT_ALGORITHM(reduce_by_key, CUDALINT_ARGUMENTS(3, 4));
CUDALINT_ALGORITHM(reduce, typename std::iterator_traits<CUDALINT_ARGUMENT(0)>::value_type);
CUDALINT_ALGORITHM(count, ptrdiff_t);
CUDALINT_ALGORITHM(count_if, ptrdiff_t);
CUDALINT_ALGORITHM(equal, bool);
CUDALINT_ALGORITHM(is_sorted, bool);
CUDALINT_ALGORITHM(all_of, bool);
CUDALINT_ALGORITHM(any_of, bool);
#undef CUDALINT_ALGORITHM
#undef CUDALINT_ARGUMENTS
#undef CUDALINT_ARGUMENT

} // namespace thrust
