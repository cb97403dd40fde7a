#include "support/Cache.h"

#include "support/AtomicFile.h"
#include "support/Bytes.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <unistd.h>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;

/// LLVM's pruning removes files of such names and no others.
constexpr llvm::StringLiteral kPrefix = "llvmcache-";
constexpr uint64_t kMostEntries = 20'000;

/// The payload follows it, and the description comes last.
struct alignas(16) Header {
  uint64_t keyHash = 0;
  uint64_t payloadBytes = 0;
  uint64_t payloadHash = 0;
  uint64_t descriptionHash = 0;

  static Header of(llvm::StringRef key, llvm::StringRef description, llvm::StringRef payload) {
    return {llvm::xxh3_64bits(key), payload.size(), llvm::xxh3_64bits(payload),
            llvm::xxh3_64bits(description)};
  }
  bool operator==(const Header&) const = default;
};

/// The link leads to the running program even after an upgrade has replaced its file.
std::optional<std::string> identityOfBuild() {
  fs::file_status program;
  if (fs::status("/proc/self/exe", program)) return std::nullopt;
  return toBytes(program.getSize(), program.getLastModificationTime(), program.getUniqueID().getFile());
}

} // namespace

Cache::Cache(std::string directory, uint64_t mostBytes)
    : directory_(std::move(directory)), mostBytes_(mostBytes) {
  const std::optional<std::string> build = identityOfBuild();
  if (!build) return;
  build_ = *build;
  if (!fs::exists(directory_) && !fs::create_directories(directory_, /*IgnoreExisting=*/true, fs::owner_all))
    llvm::consumeError(writeAndRename(directory_ + "/.gitignore", kPrefix.str() + "%%%%%%%%", {"*\n"}));
  isWritable_ = fs::is_directory(directory_) && fs::can_write(directory_);
}

std::string Cache::defaultDirectory() {
  llvm::SmallString<128> directory(llvm::StringRef(std::getenv("XDG_CACHE_HOME")));
  // The XDG specification calls a relative path invalid.
  if (!llvm::sys::path::is_absolute(directory)) {
    if (!llvm::sys::path::home_directory(directory) || !llvm::sys::path::is_absolute(directory)) return "";
    llvm::sys::path::append(directory, ".cache");
  }
  llvm::sys::path::append(directory, "cudalint");
  return directory.str().str();
}

std::string Cache::pathOf(llvm::StringRef key) const {
  llvm::BLAKE3 hasher;
  hasher.update(build_);
  hasher.update(key);
  return directory_ + "/" + kPrefix.str() + llvm::toHex(hasher.final<20>(), /*LowerCase=*/true);
}

std::optional<Cache::Entry> Cache::load(llvm::StringRef key) const {
  const std::string path = pathOf(key);
  int descriptor = -1;
  if (!fs::is_regular_file(path) || fs::openFileForRead(path, descriptor)) return std::nullopt;
  const llvm::scope_exit closeFile([&] { close(descriptor); });
  auto file = llvm::MemoryBuffer::getOpenFile(descriptor, path, /*FileSize=*/-1,
                                              /*RequiresNullTerminator=*/false, /*IsVolatile=*/false,
                                              llvm::Align(alignof(Header)));
  if (!file) return std::nullopt;

  const llvm::StringRef stored = (*file)->getBuffer();
  const std::optional<Header> header = fromBytes<Header>(stored.take_front(sizeof(Header)));
  if (!header) return std::nullopt;
  const llvm::StringRef body = stored.drop_front(sizeof(Header));
  Entry entry{std::move(*file), body.substr(header->payloadBytes), body.take_front(header->payloadBytes)};
  if (*header != Header::of(key, entry.description, entry.payload)) return std::nullopt;
  // Pruning goes by the time of access, which most mounts do not keep up.
  std::ignore = fs::setLastAccessAndModificationTime(descriptor, std::chrono::system_clock::now());
  return entry;
}

void Cache::save(llvm::StringRef key, llvm::StringRef description, llvm::StringRef payload) const {
  if (!isWritable_) return;
  const std::string header = toBytes(Header::of(key, description, payload));
  // Pruning also clears up after a writer that was killed, since its file has the prefix.
  llvm::consumeError(writeAndRename(pathOf(key), kPrefix.str() + "%%%%%%%%", {header, payload, description}));
  prune(description.size() + payload.size());
}

void Cache::prune(uint64_t addedBytes) const {
  // LLVM ends the process if it cannot learn this.
  if (!fs::disk_space(directory_)) return;
  llvm::CachePruningPolicy policy;
  // A scan reads the whole directory, which is not worth doing for each small entry.
  policy.Interval = std::chrono::seconds(addedBytes > mostBytes_ / 1024 ? 0 : 60);
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = mostBytes_;
  policy.MaxSizeFiles = kMostEntries;
  llvm::pruneCache(directory_, policy);
}

} // namespace cudalint
