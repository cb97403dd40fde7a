#include "frontend/parse/SourceFiles.h"

#include "frontend/headers/EmbeddedHeaders.h"
#include "frontend/parse/FileLog.h"
#include "frontend/parse/SourceRepairs.h"
#include "frontend/setup/Paths.h"
#include "frontend/setup/SourceText.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

namespace vfs = llvm::vfs;

class ReplacedFile final : public vfs::File {
public:
  ReplacedFile(const vfs::Status& original, std::string text)
      : status_(vfs::Status::copyWithNewSize(original, text.size())), text_(std::move(text)) {
    status_.ExposesExternalVFSPath = original.ExposesExternalVFSPath;
  }

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t, bool,
                                                               bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status status_;
  std::string text_;
};

class Disk final : public vfs::ProxyFileSystem {
public:
  explicit Disk(std::map<std::string, std::string> overlay)
      : ProxyFileSystem(vfs::createPhysicalFileSystem()), overlay_(std::move(overlay)) {}

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    // Opening a pipe blocks, and a device may never end.
    const auto status = ProxyFileSystem::status(path);
    if (!status) return status.getError();
    if (!status->isRegularFile() && !status->isDirectory()) return std::errc::operation_not_supported;
    if (status->getSize() > kMostSourceBytes) return std::errc::file_too_large;
    const auto replaced =
        overlay_.empty() ? overlay_.end() : overlay_.find(canonicalPath(absolutePath(path.str())));
    if (replaced != overlay_.end()) return fileHolding(replaced->second, *status);
    return ProxyFileSystem::openFileForRead(path);
  }

private:
  std::map<std::string, std::string> overlay_;
};

class RepairingFileSystem final : public vfs::ProxyFileSystem {
public:
  RepairingFileSystem(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files, std::vector<std::string> cleanPrefixes)
      : ProxyFileSystem(std::move(files)), cleanPrefixes_(std::move(cleanPrefixes)) {}

  /// Clang rejects a file whose size differs from its status, and decoding changes sizes.
  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    auto original = ProxyFileSystem::status(path);
    if (!original || !original->isRegularFile() || isClean(path.str())) return original;
    auto file = openFileForRead(path);
    return file ? (*file)->status() : original;
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file || isClean(path.str())) return file;
    auto original = (*file)->status();
    if (!original || !original->isRegularFile()) return file;
    auto bytes = (*file)->getBuffer(path);
    if (!bytes) return bytes.getError();
    std::string text = decodeSource((*bytes)->getBuffer());
    repairSource(text);
    return fileHolding(std::move(text), *original);
  }

private:
  bool isClean(llvm::StringRef path) const { return isBelowAny(path, cleanPrefixes_); }

  std::vector<std::string> cleanPrefixes_;
};

/// Opens a header by the name that it has, where the one that was written leads nowhere.
class RespellingFileSystem final : public vfs::ProxyFileSystem {
public:
  RespellingFileSystem(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files, std::vector<Respelling> respellings)
      : ProxyFileSystem(std::move(files)), respellings_(std::move(respellings)) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    const std::optional<std::string> actual = actualPathOf(path.str());
    auto status = actual ? ProxyFileSystem::status(*actual) : ProxyFileSystem::status(path);
    // Makes Clang report the name in the status.
    if (status && actual) status->ExposesExternalVFSPath = true;
    return status;
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const std::optional<std::string> actual = actualPathOf(path.str());
    if (!actual) return ProxyFileSystem::openFileForRead(path);
    const auto found = status(path);
    const auto bytes = getUnderlyingFS().getBufferForFile(*actual);
    if (!found || !bytes) return found ? bytes.getError() : found.getError();
    return fileHolding((*bytes)->getBuffer().str(), *found);
  }

private:
  /// Clang also looks up the directories on the way to a header.
  std::optional<std::string> actualPathOf(llvm::StringRef path) {
    for (const Respelling& respelling : respellings_)
      for (llvm::StringRef part = respelling.written; !part.empty();
           part = llvm::sys::path::parent_path(part))
        if (path.ends_with(("/" + part).str()) && !ProxyFileSystem::status(path))
          return path.drop_back(part.size()).str() + respelling.actual.substr(0, part.size());
    return std::nullopt;
  }

  std::vector<Respelling> respellings_;
};

void addFile(vfs::InMemoryFileSystem& files, const llvm::Twine& path, llvm::StringRef text) {
  files.addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(text, path));
}

/// Clang's wrapper names the toolkit's headers in quotes, so a project's own `cuda.h` would be taken for one.
/// Files beside the wrapper are found first, and by nothing else.
void addWrapperNeighbours(vfs::InMemoryFileSystem& files, const Toolkit& toolkit,
                          const std::string& directory) {
  for (const char* name : {"cuda.h", "cuda_runtime.h", "driver_types.h", "host_config.h", "host_defines.h"}) {
    const auto owner = llvm::find_if(toolkit.includeDirectories, [&](const std::string& candidate) {
      return llvm::sys::fs::exists(candidate + "/" + name);
    });
    if (owner != toolkit.includeDirectories.end())
      addFile(files, directory + name, "#include \"" + *owner + "/" + name + "\"\n");
  }
  // Only host-side parses need it early, and small toolkits lack it.
  addFile(files, directory + "curand_mtgp32_kernel.h", "");
}

} // namespace

std::unique_ptr<vfs::File> fileHolding(std::string bytes, const vfs::Status& original) {
  return std::make_unique<ReplacedFile>(original, std::move(bytes));
}

bool isBelowAny(llvm::StringRef path, llvm::ArrayRef<std::string> prefixes) {
  return llvm::any_of(prefixes, [&](const std::string& prefix) { return path.starts_with(prefix); });
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> makeDisk(const CompileSetup& setup) {
  return llvm::makeIntrusiveRefCnt<Disk>(setup.overlay);
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> makeSourceFiles(const CompileSetup& setup,
                                                          llvm::StringRef resourceDirectory,
                                                          llvm::ArrayRef<MemoryFile> others, FileLog* log) {
  auto memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const EmbeddedHeader& header : embeddedHeaders())
    memory->addFile(embeddedRoot + llvm::StringRef(header.path), 0,
                    llvm::MemoryBuffer::getMemBuffer(header.text, header.path));
  if (setup.contents) addFile(*memory, setup.file, *setup.contents);
  for (const MemoryFile& file : others)
    memory->addFile(
        file.path, 0,
        llvm::MemoryBuffer::getMemBuffer(file.bytes, file.path, /*RequiresNullTerminator=*/false));

  const std::string clangHeaders = (resourceDirectory + "/include/").str();
  std::vector<std::string> cleanPrefixes = {embeddedRoot.str(), clangHeaders, "/usr/include/",
                                            "/usr/lib/gcc/"};
  if (setup.toolkit) {
    addWrapperNeighbours(*memory, *setup.toolkit, clangHeaders);
    for (const std::string& directory : setup.toolkit->includeDirectories)
      cleanPrefixes.push_back(directory + "/");
  }

  auto overlay = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
      log != nullptr ? logAccesses(makeDisk(setup), cleanPrefixes, *log) : makeDisk(setup));
  overlay->pushOverlay(std::move(memory));
  return llvm::makeIntrusiveRefCnt<RespellingFileSystem>(
      llvm::makeIntrusiveRefCnt<RepairingFileSystem>(std::move(overlay), std::move(cleanPrefixes)),
      setup.respellings);
}

} // namespace cudalint
