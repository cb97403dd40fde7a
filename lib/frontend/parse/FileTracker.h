#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <clang/Lex/PPCallbacks.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudalint {

/// The folder of the well-known library that holds `path`, with its final slash. Projects often carry a copy.
std::optional<llvm::StringRef> libraryFolder(llvm::StringRef path);

/// Follows the preprocessor from file to file: which are the user's, which are missing. It also shows the
/// macros that identify nvcc to the user's files alone, because the toolkit's take a working path for Clang.
class FileTracker final : public clang::PPCallbacks {
public:
  FileTracker(clang::Preprocessor& preprocessor, const CompileSetup& setup);

  /// Takes over what the tracker of a preamble saw.
  void addPrecompiled(llvm::ArrayRef<std::string> userFiles, llvm::ArrayRef<std::string> openedNames);

  std::vector<std::string> userFiles() const;
  std::vector<std::string> openedNames() const;
  const std::vector<MissingHeader>& missingHeaders() const { return missingHeaders_; }
  bool isUserCode(clang::SourceLocation location) const;
  bool isUserFile(llvm::StringRef path) const { return userPaths_.contains(pathOf(path)); }
  const std::string& pathOf(llvm::StringRef openedName) const;
  Position positionOf(clang::SourceLocation location) const;

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind kind, clang::FileID previous,
                        clang::SourceLocation location) override;
  void InclusionDirective(clang::SourceLocation hash, const clang::Token& keyword, llvm::StringRef name,
                          bool angled, clang::CharSourceRange nameRange, clang::OptionalFileEntryRef file,
                          llvm::StringRef searchPath, llvm::StringRef relativePath,
                          const clang::Module* module, bool imported,
                          clang::SrcMgr::CharacteristicKind kind) override;

private:
  void enter(clang::FileID file, clang::SrcMgr::CharacteristicKind kind);
  void showNvccMacros(bool shown, clang::SourceLocation location);

  clang::Preprocessor& preprocessor_;
  std::string mainPath_;
  /// Headers below these are not the user's, however they were reached.
  std::vector<std::string> foreignPrefixes_;
  llvm::DenseSet<clang::FileID> userFiles_;
  mutable llvm::DenseMap<clang::FileID, bool> isPrecompiledUserFile_;
  llvm::StringSet<> userPaths_;
  llvm::StringSet<> openedNames_;
  mutable llvm::StringMap<std::string> paths_;
  std::vector<MissingHeader> missingHeaders_;
  /// Each as `NAME=NUMBER`.
  std::vector<std::string> nvccMacros_;
  bool nvccMacrosShown_ = false;
};

} // namespace cudalint
