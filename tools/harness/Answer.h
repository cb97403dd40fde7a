// The harness's programs answer bench.py in lines of `harness: NAME VALUE`, which stand out from whatever a
// launcher or Compute Sanitizer prints.
#pragma once

#include <iostream>
#include <string>

namespace harness {

/// Flushed at once, since a launcher may crash the program next.
template <class T>
void answer(const std::string& name, const T& value) {
  std::cout << "\nharness: " << name << ' ' << value << std::endl;
}

} // namespace harness
