#include "frontend/setup/CompileCommand.h"

#include "frontend/setup/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using Words = llvm::ArrayRef<std::string>;

bool isOperatorCharacter(char character) { return llvm::StringRef("&|;").contains(character); }
bool isOperator(llvm::StringRef word) { return !word.empty() && llvm::all_of(word, isOperatorCharacter); }

std::string takeWord(llvm::StringRef& text) {
  std::string word;
  char quote = 0;
  for (; !text.empty(); text = text.drop_front()) {
    const char character = text.front();
    if (quote == 0 && (llvm::isSpace(character) || isOperatorCharacter(character))) break;
    const bool escapes = character == '\\' && text.size() > 1 &&
                         (quote == 0 || (quote == '"' && llvm::StringRef("\"\\$`\n").contains(text[1])));
    if (escapes) {
      text = text.drop_front();
      if (text.front() != '\n') word += text.front();
    } else if (quote == 0 && (character == '"' || character == '\'')) {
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
  const llvm::StringRef name = llvm::sys::path::stem(program);
  return name == "nvcc" || name.starts_with("nvcc-");
}

/// Whether the word may stand before the compiler, as each does in `cmake -E env A=1 ccache nvcc`.
bool isLauncherWord(llvm::StringRef word) {
  return word.contains('=') || llvm::is_contained({"ccache", "sccache", "buildcache", "distcc", "icecc",
                                                   "env", "cmake", "-E", "time"},
                                                  llvm::sys::path::filename(word));
}

} // namespace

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
    simple = simple.drop_while(isLauncherWord);
    if (simple.empty()) continue;
    if (simple.size() == 2 && simple[0] == "cd") {
      current = resolvePath(current, simple[1]);
      continue;
    }
    const int rank =
        4 * llvm::any_of(simple, namesFile) + 2 * llvm::is_contained(simple, "-c") + namesNvcc(simple[0]);
    if (rank <= bestRank) continue;
    bestRank = rank;
    best = {current, simple[0], simple.drop_front().vec()};
  }
  return best;
}

bool CompileCommand::isNvcc() const { return namesNvcc(compiler); }

bool CompileCommand::selectsCuda() const {
  for (size_t at = 0; at < arguments.size(); ++at) {
    llvm::StringRef language = arguments[at];
    if (!language.consume_front("-x") && !language.consume_front("--x")) continue;
    if (language.empty() && at + 1 < arguments.size()) language = arguments[at + 1];
    if (llvm::is_contained({"cu", "cuda"}, language.ltrim('='))) return true;
  }
  return false;
}

} // namespace cudalint
