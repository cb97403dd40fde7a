#include "checks/fixes/support/Builds.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Twine.h>

namespace cudalint {
namespace {

using llvm::StringRef;

bool standsForValue(const NameDefinition& definition, const SyntaxTree& tree) {
  const auto isPartOfValue = [&](StringRef token) {
    if (!isNameToken(token))
      return !isAssignmentToken(token) && !llvm::is_contained({";", "{", "++", "--", "["}, token);
    // A type, or a keyword such as `__restrict__`; but no function.
    const bool isCalled = definition.file->tokenFrom(definition.file->offsetOf(token) + 1) == "(";
    if (isCalled) return llvm::is_contained({"sizeof", "__align__", "__attribute__"}, token);
    return tree.definitions.contains(token) || token.ends_with("_t") || token.ends_with("__") ||
           llvm::is_contained({"float", "double", "half", "int", "long", "short", "char", "unsigned", "bool",
                               "const", "true", "false", "inline", "static", "constexpr"},
                              token);
  };
  return !definition.isMacro ||
         (!definition.takesArguments && llvm::all_of(definition.tokens, isPartOfValue));
}

} // namespace

Variation variationOf(const SyntaxFile& file, size_t begin, size_t end) {
  for (const BuildBranch& branch : file.branches) {
    if (branch.begin >= end) break;
    const bool isInside =
        (begin <= branch.begin && branch.begin < end) || (begin <= branch.end && branch.end < end);
    if (isInside && !branch.isInert)
      return {Variation::Kind::Code,
              "the #if at " + file.placeName(branch.groupBegin) + " gives other builds other code"};
  }
  Variation found;
  for (const StringRef token : file.tokensIn(begin, end)) {
    const size_t offset = file.offsetOf(token);
    const BuildBranch* branch = file.branchAt(offset);
    if (branch && branch->isInert && !branch->contains(begin)) continue;
    for (const NameDefinition* definition : file.tree->definitionsBehind(token, /*onlyMacros=*/false)) {
      if (!definition->isOptionalAt(file, offset)) continue;
      const std::string cause = ("'" + token + "' may differ between builds").str();
      if (!standsForValue(*definition, *file.tree)) return {Variation::Kind::Code, cause};
      if (!found) found = {Variation::Kind::Value, cause};
    }
  }
  return found;
}

Variation variationOf(const SyntaxNode& node) {
  return node.file ? variationOf(*node.file, node.begin, node.end) : Variation();
}

bool isOptionalAt(const SyntaxNode& node, const SyntaxNode& place) {
  return !place.file || NameDefinition{node.file, node.begin}.isOptionalAt(*place.file, place.begin);
}

bool spells(const SyntaxNode& node, StringRef token) {
  const auto hasIt = [&](const NameDefinition* macro) { return llvm::is_contained(macro->tokens, token); };
  return node.file && llvm::any_of(node.file->tokensIn(node.begin, node.end), [&](StringRef each) {
           return each == token ||
                  llvm::any_of(node.file->tree->definitionsBehind(each, /*onlyMacros=*/true), hasIt);
         });
}

bool spellsAnywhere(const SyntaxTree& tree, StringRef prefix) {
  const auto hasIt = [&](const auto& holder) {
    return llvm::any_of(holder.tokens, [&](StringRef token) { return token.starts_with(prefix); });
  };
  return llvm::any_of(tree.files, hasIt) ||
         llvm::any_of(tree.definitions, [&](const auto& entry) { return llvm::any_of(entry.second, hasIt); });
}

std::string freshName(StringRef wanted, llvm::ArrayRef<const SyntaxNode*> code) {
  for (unsigned number = 1;; ++number) {
    std::string name = wanted.str() + (number == 1 ? "" : std::to_string(number));
    const auto hasIt = [&](const SyntaxNode* node) {
      return spells(*node, name) || (node->file && node->file->tree->isMacro(name));
    };
    if (llvm::none_of(code, hasIt)) return name;
  }
}

} // namespace cudalint
