// Registering operators. The blocks become functions that nothing calls.
#pragma once

#include "types.h"

namespace torch {
template <class Class>
struct class_;

struct Library {
  template <class... Arguments>
  Library& def(Arguments&&...);
  template <class... Arguments>
  Library& impl(Arguments&&...);
  template <class Class>
  torch::class_<Class> class_(const std::string&);
};

struct CustomClassHolder {
  virtual ~CustomClassHolder() = default;
};

template <class Class>
struct class_ {
  class_(const std::string& space, const std::string& name);
  template <class... Arguments>
  class_& def(Arguments&&...);
  template <class... Arguments>
  class_& def_static(Arguments&&...);
  template <class... Arguments>
  class_& def_property(Arguments&&...);
};
template <class... Parameters>
int init();
} // namespace torch

#define CUDALINT_REGISTRATION_NAMED(number, variable)                                                        \
  static void __registration##number(::torch::Library& variable)
#define CUDALINT_REGISTRATION(number, variable) CUDALINT_REGISTRATION_NAMED(number, variable)
#define TORCH_LIBRARY(name, variable) CUDALINT_REGISTRATION(__COUNTER__, variable)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_LIBRARY_IMPL(name, key, variable) TORCH_LIBRARY(name, variable)
#define TORCH_FN(function) function
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema
