#include "frontend/index/UnparsedUses.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using llvm::StringRef;
using Tokens = llvm::ArrayRef<StringRef>;

struct Mention {
  size_t offset;
  /// Empty where any name may stand, as after `##`.
  StringRef name;
  /// The tokens beside it, unless a macro hides them.
  StringRef before;
  StringRef after;
  /// It has found its variable.
  bool isLocal = false;

  bool isOfMember() const { return before == "." || before == "->"; }
};

bool isOperator(StringRef token) {
  return llvm::is_contained(
      {"+", "-", "*", "/", "%", "<", ">", "<=", ">=", "==", "!=", "<<", "|", "^", "&&", "||", "?", "["},
      token);
}

/// Whether its neighbours show that the name is neither changed nor declared anew.
bool isPlainlyRead(const Mention& mention, const SyntaxNode& variable, const SyntaxFile& file) {
  const StringRef before = mention.before;
  const StringRef after = mention.after;
  const bool mayBeDeclared = isNameToken(before) && before != "return";
  if (mayBeDeclared || isAssignmentToken(after)) return false;
  if (variable.isConstant) return true;
  if (before.empty() || llvm::is_contained({"++", "--", "."}, after)) return false;
  if (variable.typeKind == TypeKind::Pointer && (after == "[" || after == "->")) return true;
  if (llvm::is_contained({"&", "++", "--", ">>"}, before)) return false;
  const BuildBranch* branch = file.branchAt(mention.offset);
  return (isOperator(before) && !(before == "*" && llvm::is_contained({";", ","}, after))) ||
         isOperator(after) || (branch && branch->isInert);
}

/// The stretch in which any build can name a local variable.
std::pair<size_t, size_t> scopeOf(const SyntaxNode& variable) {
  const SyntaxNode* scope = variable.parent;
  if (scope->is(Syntax::Declaration)) scope = scope->parent;
  while (scope->parent && (scope->file != variable.file || scope->end <= variable.end))
    scope = scope->parent;
  std::pair stretch{variable.begin, scope->file == variable.file ? scope->end : variable.file->text.size()};
  const auto widen = [&](size_t inside, size_t other) {
    for (const BuildBranch* arm = variable.file->branchAt(inside); arm && !arm->contains(other);
         arm = arm->parent)
      stretch = {std::min(stretch.first, arm->groupBegin), std::max(stretch.second, arm->groupEnd)};
  };
  const auto [begin, end] = stretch;
  widen(begin, end - 1);
  widen(end - 1, begin);
  return stretch;
}

class UseFinder {
public:
  UseFinder(SyntaxTree& tree, const llvm::DenseSet<const char*>& parsed, llvm::ArrayRef<IncludeLine> includes)
      : tree_(tree), parsed_(parsed), includes_(includes) {
    llvm::StringSet<> names;
    for (const SyntaxFile& file : tree.files)
      names.insert(llvm::sys::path::filename(file.path));
    lacksOptionalHeader_ = llvm::any_of(includes, [&](const IncludeLine& include) {
      return !include.name.empty() && !names.contains(include.name) && include.file->branchAt(include.offset);
    });
  }

  void run() {
    for (const SyntaxFile& file : tree_.files)
      mentions_[&file] = mentionsIn(file);
    llvm::StringMap<std::vector<SyntaxNode*>> globals;
    for (SyntaxNode& node : tree_.nodes) {
      if (!node.file || node.name.empty() || !(node.is(Syntax::Variable) || node.is(Syntax::Function)))
        continue;
      if (node.parent)
        addToLocal(node);
      else
        globals[StringRef(node.name).split('<').first].push_back(&node);
    }
    for (const SyntaxFile& file : tree_.files)
      for (const Mention& mention : mentions_[&file])
        if (const auto found = globals.find(mention.name); found != globals.end() && !mention.isLocal)
          for (SyntaxNode* global : found->second)
            if (global->is(Syntax::Function) || !mention.isOfMember()) addUse(*global, mention, file);
  }

private:
  bool isUnparsed(const SyntaxFile& file, const BuildBranch* branch) {
    if (!branch) return false;
    const auto [known, isNew] = isUnparsed_.try_emplace(branch);
    if (isNew)
      known->second = llvm::none_of(file.tokensIn(branch->begin, branch->end),
                                    [&](StringRef token) { return parsed_.contains(token.begin()); });
    return known->second;
  }

  std::vector<Mention> mentionsIn(const SyntaxFile& file) {
    std::vector<Mention> mentions;
    const Tokens tokens = file.tokens;
    for (const auto [index, token] : llvm::enumerate(tokens)) {
      const size_t offset = file.offsetOf(token);
      if (token == "asm" || token.starts_with("__asm")) addWordsOfAssembly(file, index, mentions);
      if (!isNameToken(token)) continue;
      if (!parsed_.contains(token.begin()))
        mentions.push_back({offset, token, file.tokenBefore(offset), file.tokenFrom(offset + 1)});
      const bool isSkipped = isUnparsed(file, file.branchAt(offset));
      if (tree_.isMacro(token))
        addExpansions(file, index, isSkipped, mentions);
      else if (isSkipped && lacksOptionalHeader_ && token.size() > 1 && token == token.upper())
        mentions.push_back({offset});
    }
    for (const IncludeLine& include : includes_)
      if (include.file == &file) mentions.push_back({include.offset});
    std::ranges::stable_sort(mentions, {}, &Mention::offset);
    return mentions;
  }

  void addExpansions(const SyntaxFile& file, size_t index, bool isSkipped, std::vector<Mention>& mentions) {
    const Tokens tokens = file.tokens;
    const size_t offset = file.offsetOf(tokens[index]);
    const llvm::ArrayRef<const NameDefinition*> macros =
        tree_.definitionsBehind(tokens[index], /*onlyMacros=*/true);
    const auto varies = [&](const NameDefinition* macro) { return macro->isOptionalAt(file, offset); };
    if (!isSkipped && llvm::none_of(macros, varies)) return;
    bool mayMisuseArguments = false;
    for (const NameDefinition* macro : macros) {
      mayMisuseArguments |= macro->takesArguments && (isSkipped || varies(macro));
      for (const StringRef token : macro->tokens)
        if (isNameToken(token) || token == "##") mentions.push_back({offset, token == "##" ? "" : token});
    }
    if (!mayMisuseArguments || index + 1 == tokens.size() || tokens[index + 1] != "(") return;
    // A macro cannot get at the arguments of a call among its own.
    for (size_t at = index + 2, end = closingBracket(tokens, index + 1); at < end; ++at) {
      if (!isNameToken(tokens[at])) continue;
      if (at + 1 < end && tokens[at + 1] == "(" && !tree_.isMacro(tokens[at]))
        at = closingBracket(tokens, at + 1);
      else
        mentions.push_back({file.offsetOf(tokens[at]), tokens[at]});
    }
  }

  /// PTX can name a variable at namespace scope.
  static void addWordsOfAssembly(const SyntaxFile& file, size_t keyword, std::vector<Mention>& mentions) {
    for (const StringRef token : Tokens(file.tokens).drop_front(keyword)) {
      if (token == ":" || token == "::" || token == ";") break;
      llvm::SmallVector<StringRef> words;
      if (token.starts_with("\"")) llvm::SplitString(token, words, "\" \t,;[]+{}\\");
      for (const StringRef word : words)
        mentions.push_back({file.offsetOf(token), word, "\""});
    }
  }

  void addToLocal(SyntaxNode& variable) {
    const auto [begin, end] = scopeOf(variable);
    std::vector<Mention>& mentions = mentions_[variable.file];
    for (auto mention = std::ranges::lower_bound(mentions, begin, {}, &Mention::offset);
         mention != mentions.end() && mention->offset < end; ++mention) {
      if ((!mention->name.empty() && mention->name != variable.name) || mention->isOfMember() ||
          mention->before == "\"")
        continue;
      mention->isLocal = !variable.file->branchAt(variable.anchor) && mention->before != "::";
      addUse(variable, *mention, *variable.file);
    }
  }

  const SyntaxNode& innermostBlockAt(const SyntaxFile& file, size_t offset) {
    const SyntaxNode* node = tree_.nodeAt(file.positionAt(offset));
    while (node && !node->is(Syntax::Block))
      node = node->parent;
    return node ? *node : tree_.sideNodes.emplace_back(SyntaxNode{.kind = Syntax::Other});
  }

  void addUse(SyntaxNode& declaration, const Mention& mention, const SyntaxFile& file) {
    const SyntaxNode& parent = innermostBlockAt(file, mention.offset);
    declaration.uses.push_back(&tree_.sideNodes.emplace_back(
        SyntaxNode{.kind = Syntax::Unparsed,
                   .name = declaration.name,
                   .file = &file,
                   .begin = mention.offset,
                   .end = mention.offset + file.tokenFrom(mention.offset).size(),
                   .anchor = mention.offset,
                   .isAnchorWritten = !mention.before.empty(),
                   .isRead = isPlainlyRead(mention, declaration, file),
                   .parent = &parent,
                   .declaration = &declaration}));
  }

  SyntaxTree& tree_;
  const llvm::DenseSet<const char*>& parsed_;
  llvm::ArrayRef<IncludeLine> includes_;
  /// Its macros are unknown, so a name in capitals may be one.
  bool lacksOptionalHeader_ = false;
  llvm::DenseMap<const SyntaxFile*, std::vector<Mention>> mentions_;
  llvm::DenseMap<const BuildBranch*, bool> isUnparsed_;
};

} // namespace

void addUnparsedUses(SyntaxTree& tree, const llvm::DenseSet<const char*>& parsed,
                     llvm::ArrayRef<IncludeLine> includes) {
  UseFinder(tree, parsed, includes).run();
}

} // namespace cudalint
