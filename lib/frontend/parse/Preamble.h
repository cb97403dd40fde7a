// Parsing headers takes most of a run, so the prelude and a file's leading includes are kept in the cache as
// a precompiled header. A preamble holds no compile error and, as far as planning can tell, no kernel: errors
// have to be traced to the kernels that they touch, and kernels are what people edit.
#pragma once

#include "frontend/parse/FileLog.h"
#include "support/Cache.h"

namespace cudalint {

/// What a parse may use besides its setup. The result is the same without any of it.
struct ParseAids {
  /// How much of a missing preamble is worth building.
  enum class Effort : uint8_t { Prelude, LeadingIncludes };

  const Cache* cache = nullptr;
  Effort effort = Effort::LeadingIncludes;
  FileLog* log = nullptr;
};

/// What a parse would have learned by following the preprocessor through the preamble's files.
struct PreambleFacts {
  std::vector<FileStamp> stamps;
  std::vector<std::string> userFiles;
  /// As the precompiled header spells them.
  std::vector<std::string> openedNames;
  /// Clang's numbers for the user's top-level declarations.
  std::vector<uint64_t> declarations;
  /// The next value of `__COUNTER__`.
  unsigned counter = 0;
  /// Present instead of a precompiled header if there was an error: the offset in the text that led to it.
  std::optional<unsigned> errorOffset;
};

struct Preamble {
  /// The directives that were precompiled, as a file of their own.
  std::string path;
  std::string text;
  /// How much of the main file they stand for.
  unsigned coveredBytes = 0;
  /// Where its include guard starts, if they leave that open.
  std::optional<unsigned> openGuard;
  PreambleFacts facts;
  std::shared_ptr<llvm::MemoryBuffer> storage;
  llvm::StringRef precompiled;
};

/// From the cache, or built and put there. Nothing if there is none to be had.
std::optional<Preamble> preambleFor(const CompileSetup& setup, const ParseAids& aids);

} // namespace cudalint
