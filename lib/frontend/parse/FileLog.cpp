#include "frontend/parse/FileLog.h"

#include "frontend/parse/SourceFiles.h"
#include "frontend/setup/Paths.h"
#include "support/Bytes.h"

#include <clang/Basic/Version.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

namespace vfs = llvm::vfs;
using Kind = FileStamp::Kind;

uint64_t presenceOf(const llvm::ErrorOr<vfs::Status>& status) {
  return status ? 1 + static_cast<uint64_t>(status->getType()) : 0;
}

uint64_t summaryOf(const llvm::ErrorOr<vfs::Status>& status) {
  if (!status) return 0;
  return llvm::xxh3_64bits(
      toBytes(status->getSize(), status->getLastModificationTime(), status->getUniqueID().getFile()));
}

/// Where links lead decides the paths that are reported.
uint64_t digestOf(const std::string& path, const llvm::MemoryBuffer& bytes) {
  return llvm::xxh3_64bits(bytes.getBuffer()) ^ llvm::xxh3_64bits(canonicalPath(path));
}

uint64_t measure(vfs::FileSystem& files, const std::string& path, Kind kind) {
  if (kind == Kind::Presence) return presenceOf(files.status(path));
  if (kind == Kind::Status) return summaryOf(files.status(path));
  const auto bytes = files.getBufferForFile(path, /*FileSize=*/-1, /*RequiresNullTerminator=*/false);
  return bytes ? digestOf(path, **bytes) : 0;
}

class LoggingFileSystem final : public vfs::ProxyFileSystem {
public:
  LoggingFileSystem(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files, std::vector<std::string> systemPrefixes,
                    FileLog& log)
      : ProxyFileSystem(std::move(files)), systemPrefixes_(std::move(systemPrefixes)), log_(log) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    auto status = ProxyFileSystem::status(path);
    log_.add({path.str(), Kind::Presence, presenceOf(status)});
    return status;
  }

  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }

  vfs::directory_iterator dir_begin(const llvm::Twine& directory, std::error_code& error) override {
    note(directory.str(), Kind::Status);
    return ProxyFileSystem::dir_begin(directory, error);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& name) override {
    const std::string path = name.str();
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file) {
      const bool isMissing = file.getError() == std::errc::no_such_file_or_directory;
      log_.add({path, isMissing ? Kind::Presence : Kind::Contents, 0});
      return file;
    }
    const auto status = (*file)->status();
    if (!status || !status->isRegularFile() || isBelowAny(path, systemPrefixes_)) {
      log_.add({path, Kind::Status, summaryOf(status)});
      return file;
    }
    // The bytes that are hashed are those that are parsed, even if the file is being saved.
    const auto bytes = (*file)->getBuffer(path);
    if (!bytes) return bytes.getError();
    log_.add({path, Kind::Contents, digestOf(path, **bytes)});
    return fileHolding((*bytes)->getBuffer().str(), *status);
  }

private:
  void note(const std::string& path, Kind kind) {
    log_.add({path, kind, measure(getUnderlyingFS(), path, kind)});
  }

  std::vector<std::string> systemPrefixes_;
  FileLog& log_;
};

} // namespace

std::vector<FileStamp> FileLog::stamps() const {
  std::vector<FileStamp> all;
  all.reserve(values_.size());
  for (const auto& [place, value] : values_)
    all.push_back({place.first, place.second, value});
  return all;
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> logAccesses(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files,
                                                      std::vector<std::string> systemPrefixes, FileLog& log) {
  return llvm::makeIntrusiveRefCnt<LoggingFileSystem>(std::move(files), std::move(systemPrefixes), log);
}

bool areCurrent(llvm::ArrayRef<FileStamp> stamps, const CompileSetup& setup) {
  const auto files = makeDisk(setup);
  const auto holds = [&](const FileStamp& stamp) {
    return measure(*files, stamp.path, stamp.kind) == stamp.value;
  };
  const auto isEdited = [&](const FileStamp& stamp) { return stamp.kind == Kind::Contents && !holds(stamp); };
  // An edit is by far the likeliest change.
  return llvm::none_of(stamps, isEdited) && llvm::all_of(stamps, [&](const FileStamp& stamp) {
           return stamp.kind == Kind::Contents || holds(stamp);
         });
}

std::string keyOf(const CompileSetup& setup) {
  std::string key =
      toBytes(setup.flags, setup.architecture.str(), setup.toolkit, setup.targets.gpus, setup.optionMacros,
              setup.respellings, setup.isHostPass, clang::getClangFullVersion());
  for (const Architecture& compiled : setup.targets.architectures)
    key += compiled.str();
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    key += toBytes(llvm::StringRef(std::getenv(variable)).str());
  return key;
}

} // namespace cudalint
