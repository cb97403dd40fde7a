#include "report/Depfile.h"

namespace cudalint {
namespace {

void printPath(llvm::StringRef path, llvm::raw_ostream& out) {
  for (const char character : path)
    out << (character == ' ' || character == '#' ? "\\" : character == '$' ? "$" : "") << character;
}

} // namespace

void printDepfile(llvm::StringRef target, llvm::ArrayRef<std::string> files, llvm::raw_ostream& out) {
  printPath(target, out);
  out << ':';
  for (const std::string& file : files) {
    // The format has no way to spell a line end.
    if (file.find('\n') != std::string::npos) continue;
    out << " \\\n  ";
    printPath(file, out);
  }
  out << '\n';
}

} // namespace cudalint
