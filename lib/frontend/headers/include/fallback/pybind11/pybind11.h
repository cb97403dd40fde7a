// Enough of pybind11 for a module's list of functions.
#pragma once

namespace pybind11 {

struct arg {
  explicit arg(const char* name = nullptr);
  template <class Value>
  arg& operator=(Value&&);
};
struct gil_scoped_release {
  gil_scoped_release();
};
template <class... Guards>
struct call_guard {};
template <class... Parameters>
struct init {};

class module_ {
public:
  template <class... Arguments>
  module_& def(Arguments&&...);
  module_ def_submodule(const char* name, const char* description = nullptr);
  arg doc(), attr(const char* name);
};
using module = module_;

template <class... Types>
struct class_ {
  template <class... Arguments>
  class_(Arguments&&...);
  template <class... Arguments>
  class_& def(Arguments&&...);
  template <class... Arguments>
  class_& def_static(Arguments&&...);
  template <class... Arguments>
  class_& def_readonly(Arguments&&...);
  template <class... Arguments>
  class_& def_readwrite(Arguments&&...);
};

} // namespace pybind11

#define PYBIND11_MODULE(name, variable, ...) static void __pythonModule(::pybind11::module_& variable)
