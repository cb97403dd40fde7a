#include "frontend/lower/Obstacles.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

constexpr std::size_t kMostNamed = 3;

bool isAboutUnknownName(llvm::StringRef message) {
  return llvm::any_of(
      std::initializer_list<llvm::StringRef>{"undeclared", "unknown type name", "no template named",
                                             "no type named", "no member named", "incomplete type",
                                             "expected class name", "expected namespace name"},
      [&](llvm::StringRef words) { return message.contains(words); });
}

/// Those that are named like what the error is about, if any are; else all.
std::string namesOfSuspects(llvm::StringRef message, llvm::ArrayRef<MissingHeader> missing) {
  const llvm::StringRef unknown = message.split('\'').second.split('\'').first;
  std::vector<std::string> all;
  std::vector<std::string> alike;
  for (const MissingHeader& header : missing) {
    all.push_back("'" + header.name + "'");
    if (!unknown.empty() && (unknown.contains_insensitive(llvm::sys::path::stem(header.name)) ||
                             llvm::StringRef(header.name).contains_insensitive(unknown)))
      alike.push_back(all.back());
  }
  const llvm::ArrayRef<std::string> suspects = alike.empty() ? all : alike;
  return llvm::join(suspects.take_front(kMostNamed), ", ") +
         (suspects.size() > kMostNamed ? " and more" : "");
}

} // namespace

std::string causeOf(const CompileError& error, llvm::ArrayRef<MissingHeader> missing) {
  if (missing.empty() || !isAboutUnknownName(error.message)) return error.message;
  return llvm::formatv("{0} could not be found ({1})", namesOfSuspects(error.message, missing),
                       error.message);
}

std::string cureFor(const CompileError& error, llvm::ArrayRef<MissingHeader> missing) {
  const llvm::StringRef message = error.message;
  if (message.contains("target feature") || message.contains("cluster"))
    return "name a GPU that has this feature with --arch";
  if (!missing.empty())
    return namesOfSuspects("", missing) + " could not be found; add the directory with '-- -I DIR'";
  if (message.starts_with("use of undeclared identifier") || message.starts_with("unknown type name"))
    return "if the build supplies the name, pass '-- -D NAME=VALUE' or '-- -include HEADER', or its database "
           "with -p";
  return "fix the error, or pass the build's flags after '--' or its database with -p";
}

} // namespace cudalint
