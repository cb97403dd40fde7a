#include "support/AtomicFile.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>
#include <unistd.h>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;

std::error_code fill(int descriptor, llvm::ArrayRef<llvm::StringRef> parts) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false);
  for (const llvm::StringRef part : parts)
    out << part;
  out.flush();
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

} // namespace

llvm::Error writeAndRename(const std::string& path, const std::string& temporaryModel,
                           llvm::ArrayRef<llvm::StringRef> parts,
                           llvm::function_ref<llvm::Error(int)> finish) {
  sigset_t interrupts;
  sigset_t before;
  sigemptyset(&interrupts);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    sigaddset(&interrupts, signal);
  pthread_sigmask(SIG_BLOCK, &interrupts, &before);
  const llvm::scope_exit allowInterrupts([&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });

  // Only the name is a model: a directory may have a '%' of its own.
  llvm::SmallString<128> name;
  fs::createUniquePath(temporaryModel, name, /*MakeAbsolute=*/false);
  llvm::SmallString<256> temporary(llvm::sys::path::parent_path(path));
  llvm::sys::path::append(temporary, name);
  // A private file's new contents must not be readable by others while they are written.
  const llvm::ErrorOr<fs::perms> replaced = fs::getPermissions(path);
  const fs::perms mode = replaced ? *replaced & fs::all_all : fs::all_read | fs::all_write;
  int descriptor = -1;
  if (const std::error_code error =
          fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew, fs::OF_None, mode))
    return llvm::errorCodeToError(error);

  llvm::Error error = llvm::errorCodeToError(fill(descriptor, parts));
  if (!error && finish) error = finish(descriptor);
  if (close(descriptor) != 0 && !error) error = llvm::errorCodeToError(llvm::errnoAsErrorCode());
  if (!error) error = llvm::errorCodeToError(fs::rename(temporary, path));
  if (error) std::ignore = fs::remove(temporary);
  return error;
}

llvm::Error saveFile(const std::string& path, llvm::StringRef contents,
                     llvm::function_ref<llvm::Error()> confirm) {
  fs::file_status old;
  const bool exists = !fs::status(path, old);
  if (exists && !fs::is_regular_file(old)) return llvm::createStringError("it is not a regular file");
  if (exists && (!fs::can_write(path) || (old.permissions() & fs::all_write) == fs::no_perms))
    return llvm::createStringError("it is read-only");

  return writeAndRename(path, ".cudalint-%%%%%%%%", contents, [&](int descriptor) -> llvm::Error {
    if (exists) {
      // Only root may give a file away; for others it becomes theirs, as with any editor.
      std::ignore = fs::changeFileOwnership(descriptor, old.getUser(), old.getGroup());
      if (const std::error_code error = fs::setPermissions(descriptor, old.permissions()))
        return llvm::errorCodeToError(error);
    }
    if (fsync(descriptor) != 0) return llvm::errorCodeToError(llvm::errnoAsErrorCode());
    return confirm ? confirm() : llvm::Error::success();
  });
}

} // namespace cudalint
