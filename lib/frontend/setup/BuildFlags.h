#pragma once

#include "frontend/setup/CompileCommand.h"
#include "frontend/setup/CompileSetup.h"

#include <cstdint>

namespace cudalint {

struct SearchDirectory {
  /// In the order of the search: -iquote, -I, -isystem, -idirafter.
  enum class Kind : uint8_t { Quote, Ordinary, System, After };

  Kind kind = Kind::Ordinary;
  std::string path;

  bool operator==(const SearchDirectory&) const = default;
};

/// What a compiler's command line says about the meaning of the source.
struct BuildFlags {
  std::vector<SearchDirectory> directories;
  /// Whole -D and -U flags, in their order.
  std::vector<std::string> macros;
  /// Absolute, or a name to be looked up as `#include` would.
  std::vector<std::string> forcedIncludes;
  /// Names of headers that are the project's own, though an -idirafter directory holds them.
  std::vector<std::string> ownHeaders;
  /// Such as `c++20`; empty for the default.
  std::string standard;
  /// As in CompileSetup.
  Targets targets;
  std::vector<std::string> optionMacros;
  std::vector<Respelling> respellings;
  /// Where the command's own toolkit may be.
  std::string toolkitRoot;
  std::vector<std::string> remarks;

  /// Reads nvcc's and Clang's spellings, and options files.
  static BuildFlags of(const CompileCommand& command);

  /// As if `later` came after these on the command line.
  void append(const BuildFlags& later);
  /// As CompileSetup::flags has them.
  std::vector<std::string> clangFlags() const;
};

} // namespace cudalint
