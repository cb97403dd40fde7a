# Serial, because one process reports a shared header once and already uses every core.
- id: cudalint
  name: cudalint
  description: Lint CUDA C++. Builds cudalint on first use, which needs the development files of LLVM 22.
  entry: cudalint --force-exclude
  language: python
  files: &cuda (?i)\.(cu|cuh|cu\.cc|cu\.cpp|cu\.h)$
  require_serial: true
- id: cudalint-system
  name: cudalint
  description: Lint CUDA C++ with the cudalint that is on PATH.
  entry: cudalint --force-exclude
  language: system
  files: *cuda
  require_serial: true
