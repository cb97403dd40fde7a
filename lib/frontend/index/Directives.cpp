#include "frontend/index/Directives.h"

#include "frontend/setup/RawTokens.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using llvm::StringRef;
using Tokens = llvm::ArrayRef<StringRef>;

std::vector<std::vector<StringRef>> logicalLinesOf(StringRef text) {
  std::vector<std::vector<StringRef>> lines;
  const std::string terminated = text.str();
  forEachRawToken(terminated, [&](const RawToken& token) {
    if (token.isComment) return true;
    if (token.startsLine || lines.empty()) lines.emplace_back();
    lines.back().push_back(text.substr(token.text.data() - terminated.data(), token.text.size()));
    return true;
  });
  return lines;
}

bool isDirective(Tokens line, StringRef name) { return line.size() > 1 && line[0] == "#" && line[1] == name; }

/// `#ifdef __CUDACC__` and its like, which hold wherever a kernel is compiled.
bool alwaysHolds(Tokens line) {
  return llvm::is_contained({"if", "ifdef"}, line[1]) &&
         llvm::all_of(line.drop_front(2),
                      [](StringRef token) {
                        return llvm::is_contained(
                            {"defined", "(", ")", "||", "__CUDACC__", "__HIPCC__", "__cplusplus"}, token);
                      }) &&
         (llvm::is_contained(line, "__CUDACC__") || llvm::is_contained(line, "__cplusplus"));
}

bool isIncludeGuard(Tokens test, Tokens next) {
  return isDirective(next, "define") && next.size() > 2 && llvm::is_contained(test, next[2]) &&
         (test[1] == "ifndef" || llvm::is_contained(test, "!")) &&
         (next.size() == 3 || (next.size() == 4 && next[3] == "1" && next[2].contains("_H")));
}

bool holdsWholeStatements(Tokens tokens) {
  if (tokens.empty()) return true;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (llvm::is_contained({")", "]", "}"}, tokens[index])) return false;
    if (llvm::is_contained({"(", "[", "{"}, tokens[index])) index = closingBracket(tokens, index);
    if (index == tokens.size()) return false;
  }
  return tokens.front() != "else" && (tokens.back() == ";" || tokens.back() == "}");
}

bool onlyPrints(Tokens tokens) {
  for (size_t index = 0; index < tokens.size(); ++index) {
    const StringRef token = tokens[index];
    const bool isCalled = index + 1 < tokens.size() && tokens[index + 1] == "(" && isNameToken(token);
    const bool startsStatement = index == 0 ||
                                 llvm::is_contained({";", "{", "}", "else"}, tokens[index - 1]) ||
                                 (tokens[index - 1] == ")" && isNameToken(token));
    const bool isKnown = llvm::is_contained({"printf", "fprintf", "assert", "if", "else", "{", "}"}, token);
    if (((isCalled || startsStatement) && !isKnown) || isAssignmentToken(token) || token == "++" ||
        token == "--")
      return false;
  }
  return true;
}

class DirectiveReader {
public:
  DirectiveReader(SyntaxFile& file, SyntaxTree& tree, std::vector<IncludeLine>& includes)
      : file_(file), tree_(tree), includes_(includes) {}

  void read() {
    const std::vector<std::vector<StringRef>> lines = logicalLinesOf(file_.text);
    for (const auto [index, line] : llvm::enumerate(lines)) {
      if (line.front() != "#")
        llvm::append_range(file_.tokens, line);
      else if (line.size() > 1)
        follow(line, index + 1 < lines.size() ? Tokens(lines[index + 1]) : Tokens());
    }
    while (!open_.empty())
      closeGroup(file_.text.size());
    for (BuildBranch& branch : file_.branches) {
      const Tokens tokens = file_.tokensIn(branch.begin, branch.end);
      branch.isWhole = holdsWholeStatements(tokens);
      branch.isInert = branch.isWhole && onlyPrints(tokens);
    }
  }

private:
  struct Group {
    size_t begin;
    std::vector<BuildBranch*> arms;
  };

  void follow(Tokens line, Tokens next) {
    const size_t offset = file_.offsetOf(line.front());
    const StringRef name = line[1];
    if (name.starts_with("if")) {
      open_.push_back({offset, {}});
      if (!alwaysHolds(line) && !(file_.tokens.empty() && isIncludeGuard(line, next))) openArm(offset);
    } else if (name.starts_with("el") && !open_.empty()) {
      if (!open_.back().arms.empty()) open_.back().arms.back()->end = offset;
      openArm(offset);
    } else if (name == "endif" && !open_.empty()) {
      closeGroup(offset);
    } else if (name == "define" && line.size() > 2) {
      define(line[2], line.drop_front(3));
    } else if (name == "include" && line.size() > 2) {
      const bool isQuoted = line[2].starts_with("\"");
      includes_.push_back({&file_, offset, isQuoted ? llvm::sys::path::filename(line[2].trim('"')) : ""});
    }
  }

  void openArm(size_t offset) {
    const BuildBranch* parent = nullptr;
    for (const Group& outer : llvm::drop_end(open_))
      if (!outer.arms.empty()) parent = outer.arms.back();
    open_.back().arms.push_back(&file_.branches.emplace_back(
        BuildBranch{.begin = offset, .groupBegin = open_.back().begin, .parent = parent}));
  }

  void closeGroup(size_t offset) {
    for (BuildBranch* arm : open_.back().arms)
      arm->groupEnd = offset;
    if (!open_.back().arms.empty()) open_.back().arms.back()->end = offset;
    open_.pop_back();
  }

  void define(StringRef name, Tokens rest) {
    NameDefinition macro{.file = &file_, .offset = file_.offsetOf(name), .isMacro = true};
    macro.takesArguments = !rest.empty() && rest.front() == "(" && rest.front().begin() == name.end();
    const Tokens parameters = rest.take_front(macro.takesArguments ? closingBracket(rest, 0) + 1 : 0);
    for (const StringRef token : rest.drop_front(parameters.size()))
      if (!isNameToken(token) || !llvm::is_contained(parameters, token)) macro.tokens.push_back(token);
    tree_.definitions[name].push_back(std::move(macro));
  }

  SyntaxFile& file_;
  SyntaxTree& tree_;
  std::vector<IncludeLine>& includes_;
  std::vector<Group> open_;
};

} // namespace

std::vector<IncludeLine> readDirectives(SyntaxTree& tree) {
  std::vector<IncludeLine> includes;
  for (SyntaxFile& file : tree.files)
    DirectiveReader(file, tree, includes).read();
  llvm::StringMap<bool> isAlwaysIncluded;
  for (const IncludeLine& include : includes)
    isAlwaysIncluded[include.name] |= !include.file->branchAt(include.offset);
  for (SyntaxFile& file : tree.files)
    if (const auto known = isAlwaysIncluded.find(llvm::sys::path::filename(file.path));
        known != isAlwaysIncluded.end())
      file.isOptional = !known->second && !file.isMain;
  return includes;
}

} // namespace cudalint
