#include "frontend/parse/FileTracker.h"

#include "frontend/parse/SourceFiles.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

constexpr unsigned kFirstWithAtomicBuiltins = 12080;

std::string cleanPath(llvm::StringRef name) {
  llvm::SmallString<256> path(name);
  if (llvm::sys::fs::make_absolute(path)) return name.str();
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  // After a symbolic link, `..` does not lead back.
  llvm::SmallString<256> resolved;
  if (name.contains("..") && !llvm::sys::fs::equivalent(name, path) &&
      !llvm::sys::fs::real_path(name, resolved))
    return resolved.str().str();
  return path.str().str();
}

/// Clang takes the headers of an `-idirafter` directory for the system's, but a project's own are put there
/// when they could hide one of those.
void claimLateDirectories(clang::HeaderSearch& search, llvm::ArrayRef<std::string> flags) {
  for (clang::DirectoryLookup& lookup : search.search_dir_range())
    if (lookup.isNormalDir() && llvm::is_contained(flags, ("-idirafter" + lookup.getName()).str()))
      lookup = clang::DirectoryLookup(*lookup.getDirRef(), clang::SrcMgr::C_User, /*isFramework=*/false);
}

std::vector<std::string> sorted(const llvm::StringSet<>& set) {
  std::vector<std::string> items(set.keys().begin(), set.keys().end());
  llvm::sort(items);
  return items;
}

} // namespace

std::optional<llvm::StringRef> libraryFolder(llvm::StringRef path) {
  static constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> landmarks[] = {
      {"/cub/", "cub.cuh"},
      {"/thrust/", "device_vector.h"},
      {"/cutlass/", "cutlass.h"},
      {"/cute/", "tensor.hpp"},
      {"/pybind11/", "pybind11.h"},
      // PyTorch's build writes these, so its own sources are not taken for a library.
      {"/ATen/", "Functions.h"},
      {"/c10/", "macros/cmake_macros.h"},
      {"/torch/", "csrc/api/include/torch/version.h"}};
  for (const auto& [name, landmark] : landmarks)
    for (std::size_t at = path.find(name); at != llvm::StringRef::npos; at = path.find(name, at + 1)) {
      const llvm::StringRef folder = path.take_front(at + name.size());
      if (llvm::sys::fs::exists(folder + landmark)) return folder;
    }
  return std::nullopt;
}

FileTracker::FileTracker(clang::Preprocessor& preprocessor, const CompileSetup& setup)
    : preprocessor_(preprocessor), mainPath_(cleanPath(setup.file)),
      foreignPrefixes_{embeddedRoot.str(), "/usr/include/"}, nvccMacros_(setup.optionMacros) {
  llvm::append_values(nvccMacros_, "__NVCC__=1", "__CUDACC_EXTENDED_LAMBDA__=1",
                      "__CUDACC_RELAXED_CONSTEXPR__=1", "__NVCC_DIAG_PRAGMA_SUPPORT__=1");
  if (setup.toolkit && setup.toolkit->version >= kFirstWithAtomicBuiltins)
    nvccMacros_.emplace_back("__CUDACC_DEVICE_ATOMIC_BUILTINS__=1");
  claimLateDirectories(preprocessor.getHeaderSearchInfo(), setup.flags);
  if (setup.toolkit)
    for (const std::string& directory : setup.toolkit->includeDirectories)
      foreignPrefixes_.push_back(pathOf(directory) + "/");
}

void FileTracker::addPrecompiled(llvm::ArrayRef<std::string> userFiles,
                                 llvm::ArrayRef<std::string> openedNames) {
  userPaths_.insert_range(userFiles);
  openedNames_.insert_range(openedNames);
}

std::vector<std::string> FileTracker::userFiles() const { return sorted(userPaths_); }

std::vector<std::string> FileTracker::openedNames() const { return sorted(openedNames_); }

bool FileTracker::isUserCode(clang::SourceLocation location) const {
  const clang::SourceManager& sources = preprocessor_.getSourceManager();
  if (location.isInvalid()) return false;
  const clang::FileID file = sources.getFileID(sources.getFileLoc(location));
  if (!sources.isLoadedFileID(file)) return userFiles_.contains(file);
  const auto [known, isNew] = isPrecompiledUserFile_.try_emplace(file);
  if (isNew) {
    const clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
    known->second = entry && isUserFile(entry->getName());
  }
  return known->second;
}

const std::string& FileTracker::pathOf(llvm::StringRef openedName) const {
  const auto [entry, isNew] = paths_.try_emplace(openedName);
  if (isNew) entry->second = cleanPath(openedName);
  return entry->second;
}

Position FileTracker::positionOf(clang::SourceLocation location) const {
  if (location.isInvalid()) return {};
  const clang::SourceManager& sources = preprocessor_.getSourceManager();
  const clang::PresumedLoc place =
      sources.getPresumedLoc(sources.getFileLoc(location), /*UseLineDirectives=*/false);
  if (place.isInvalid()) return {};
  return {pathOf(place.getFilename()), place.getLine(), place.getColumn()};
}

void FileTracker::LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                                   clang::SrcMgr::CharacteristicKind kind, clang::FileID,
                                   clang::SourceLocation) {
  if (reason == LexedFileChangeReason::EnterFile) enter(file, kind);
  showNvccMacros(userFiles_.contains(file), preprocessor_.getSourceManager().getLocForStartOfFile(file));
}

void FileTracker::enter(clang::FileID file, clang::SrcMgr::CharacteristicKind kind) {
  const clang::SourceManager& sources = preprocessor_.getSourceManager();
  const clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (entry) openedNames_.insert(entry->getName());
  if (!entry || clang::SrcMgr::isSystem(kind)) return;
  const llvm::StringRef path = pathOf(entry->getName());
  if (file != sources.getMainFileID() && isBelowAny(path, foreignPrefixes_)) return;
  if (const auto library = libraryFolder(path); library && !llvm::StringRef(mainPath_).starts_with(*library))
    return;
  userFiles_.insert(file);
  userPaths_.insert(path);
}

void FileTracker::showNvccMacros(bool shown, clang::SourceLocation location) {
  if (std::exchange(nvccMacrosShown_, shown) == shown) return;
  for (const llvm::StringRef definition : nvccMacros_) {
    const auto [name, number] = definition.split('=');
    clang::IdentifierInfo* identifier = preprocessor_.getIdentifierInfo(name);
    if (!shown) {
      auto* removal = new (preprocessor_.getPreprocessorAllocator()) clang::UndefMacroDirective(location);
      preprocessor_.appendMacroDirective(identifier, removal);
      continue;
    }
    clang::Token value;
    value.startToken();
    value.setKind(clang::tok::numeric_constant);
    preprocessor_.CreateString(number, value);
    clang::MacroInfo* macro = preprocessor_.AllocateMacroInfo(value.getLocation());
    macro->setTokens(value, preprocessor_.getPreprocessorAllocator());
    macro->setDefinitionEndLoc(value.getLocation());
    preprocessor_.appendDefMacroDirective(identifier, macro);
  }
}

void FileTracker::InclusionDirective(clang::SourceLocation hash, const clang::Token&, llvm::StringRef name,
                                     bool, clang::CharSourceRange, clang::OptionalFileEntryRef file,
                                     llvm::StringRef, llvm::StringRef, const clang::Module*, bool,
                                     clang::SrcMgr::CharacteristicKind) {
  const auto isSame = [&](const MissingHeader& known) { return known.name == name; };
  if (!file && llvm::none_of(missingHeaders_, isSame))
    missingHeaders_.push_back({name.str(), positionOf(hash)});
}

} // namespace cudalint
