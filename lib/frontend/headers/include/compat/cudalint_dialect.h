// Comes before every file, after the toolkit's declarations or the built-in ones.
#pragma once
#pragma clang system_header

// Clang ignores the `managed` attribute in CUDA.
#undef __managed__
#define __managed__ __attribute__((device, annotate("cudalint_managed")))

/// Stands for a functor that the caller of a kernel template would supply. What it returns is unknown.
struct __cudalint_functor {
  template <class First, class... Rest>
  __attribute__((device)) First operator()(First, Rest...) const;
};
