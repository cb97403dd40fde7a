#include "frontend/setup/CompileCommand.h"

#include "frontend/setup/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>

namespace cudalint {
namespace {

using Words = llvm::ArrayRef<std::string>;

bool isOperatorCharacter(char character) { return llvm::StringRef("&|;").contains(character); }
bool isOperator(llvm::StringRef word) { return !word.empty() && llvm::all_of(word, isOperatorCharacter); }

/// Whether the `'` that starts `rest` belongs to a name. Tools that write databases by hand leave it bare.
bool isApostrophe(llvm::StringRef word, char previous, llvm::StringRef rest) {
  const bool followsOption = word.starts_with("-") && llvm::all_of(word.drop_front(), llvm::isAlpha);
  return (llvm::isAlnum(previous) && !followsOption) || !rest.drop_front().contains('\'');
}

std::string takeWord(llvm::StringRef& text) {
  std::string word;
  char quote = 0;
  for (char previous = 0; !text.empty(); previous = text.front(), text = text.drop_front()) {
    const char character = text.front();
    if (quote == 0 && (llvm::isSpace(character) || isOperatorCharacter(character))) break;
    const bool escapes = character == '\\' && text.size() > 1 &&
                         (quote == 0 || (quote == '"' && llvm::StringRef("\"\\$`\n").contains(text[1])));
    if (escapes) {
      text = text.drop_front();
      if (text.front() != '\n') word += text.front();
    } else if (quote == 0 &&
               (character == '"' || (character == '\'' && !isApostrophe(word, previous, text)))) {
      quote = character;
    } else if (character == quote) {
      quote = 0;
    } else {
      word += character;
    }
  }
  return word;
}

bool namesNvcc(llvm::StringRef program) {
  const llvm::StringRef name = llvm::sys::path::stem(program, llvm::sys::path::Style::windows);
  return name == "nvcc" || name.starts_with("nvcc-");
}

/// Whether the word may stand before the compiler, as each does in `cmake -E env A=1 ccache nvcc`.
bool isLauncherWord(llvm::StringRef word) {
  return word.contains('=') || llvm::is_contained({"ccache", "sccache", "buildcache", "distcc", "icecc",
                                                   "env", "cmake", "-E", "time", "kokkos_launch_compiler"},
                                                  llvm::sys::path::filename(word));
}

/// The flags that an assignment among the words before nvcc hands to it.
std::vector<std::string> flagsAssignedTo(llvm::StringRef variable, Words launchers) {
  for (llvm::StringRef word : llvm::reverse(launchers))
    if (word.consume_front(variable) && word.consume_front("="))
      return splitOptions(word, /*isFromWindows=*/false);
  return {};
}

std::vector<std::string> splitWith(llvm::cl::TokenizerCallback tokenize, llvm::StringRef text) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  tokenize(text, saver, words, /*MarkEOLs=*/false);
  return {words.begin(), words.end()};
}

} // namespace

std::vector<std::string> splitOptions(llvm::StringRef text, bool isFromWindows) {
  return splitWith(isFromWindows ? llvm::cl::TokenizeWindowsCommandLine : llvm::cl::TokenizeGNUCommandLine,
                   text);
}

std::vector<std::string> splitWindowsCommand(llvm::StringRef text) {
  return splitWith(llvm::cl::TokenizeWindowsCommandLineFull, text);
}

bool isWindowsPath(llvm::StringRef path) {
  return !path.starts_with("/") && llvm::sys::path::is_absolute(path, llvm::sys::path::Style::windows);
}

std::string fromWindowsPath(llvm::StringRef path) {
  std::string converted = llvm::sys::path::convert_to_slash(path, llvm::sys::path::Style::windows);
  if (!isWindowsPath(converted)) return converted;
  converted.front() = llvm::toUpper(converted.front());
  return "/" + converted;
}

std::string Move::apply(std::string path) const {
  if (isWithin(path, from)) path.replace(0, from.size(), to);
  return path;
}

std::vector<std::string> splitShellWords(llvm::StringRef text) {
  std::vector<std::string> words;
  for (text = text.ltrim(); !text.empty(); text = text.ltrim()) {
    const llvm::StringRef separator = text.take_while(isOperatorCharacter);
    text = text.drop_front(separator.size());
    words.push_back(separator.empty() ? takeWord(text) : separator.str());
  }
  return words;
}

CompileCommand CompileCommand::within(Words words, llvm::StringRef directory, llvm::StringRef file) {
  const auto namesFile = [&](llvm::StringRef word) {
    return llvm::sys::path::filename(word) == llvm::sys::path::filename(file);
  };
  std::string current = directory.str();
  CompileCommand best{current};
  int bestRank = -1;
  while (!words.empty()) {
    Words simple = words.take_until(isOperator);
    words = words.drop_front(simple.size()).drop_while(isOperator);
    const Words launchers = simple.take_while(isLauncherWord);
    simple = simple.drop_front(launchers.size());
    if (simple.empty()) continue;
    if (simple.size() == 2 && simple[0] == "cd") {
      current = resolvePath(current, simple[1]);
      continue;
    }
    const int rank =
        4 * llvm::any_of(simple, namesFile) + 2 * llvm::is_contained(simple, "-c") + namesNvcc(simple[0]);
    if (rank <= bestRank) continue;
    bestRank = rank;
    best = {current, simple[0], flagsAssignedTo("NVCC_PREPEND_FLAGS", launchers)};
    llvm::append_range(best.arguments, simple.drop_front());
    llvm::append_range(best.arguments, flagsAssignedTo("NVCC_APPEND_FLAGS", launchers));
  }
  return best;
}

std::string CompileCommand::resolve(llvm::StringRef path) const {
  const std::string here = isFromWindows ? fromWindowsPath(path) : path.str();
  return resolvePath(directory, move ? move->apply(here) : here);
}

bool CompileCommand::isNvcc() const { return namesNvcc(compiler); }

bool CompileCommand::selectsCuda(llvm::StringRef file) const {
  if (llvm::sys::path::filename(compiler) == "nvcc_wrapper")
    return !file.ends_with(".c") && !llvm::is_contained(arguments, "--host-only");
  for (size_t at = 0; at < arguments.size(); ++at) {
    llvm::StringRef language = arguments[at];
    if (!language.consume_front("-x") && !language.consume_front("--x")) continue;
    if (language.empty() && at + 1 < arguments.size()) language = arguments[at + 1];
    if (llvm::is_contained({"cu", "cuda"}, language.ltrim('='))) return true;
  }
  return false;
}

} // namespace cudalint
