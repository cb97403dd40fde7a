#include "driver/filter/Suppressions.h"

#include "driver/CheckSelection.h"
#include "frontend/setup/RawTokens.h"
#include "report/Wording.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using llvm::StringRef;
using report::isWordCharacter;

constexpr llvm::StringLiteral kKeyword = "NOLINT";

/// Follows the tokens of a file to tell whether they are under an `#if` other than its include guard.
class Conditionals {
public:
  bool areOpen() const { return depth_ > (hasGuard_ ? 1 : 0); }

  void see(const RawToken& token) {
    if (isAfterHash_ && token.text.starts_with("if")) ++depth_;
    if (isAfterHash_ && token.text == "endif" && --depth_ == 0) hasGuard_ = false;
    isAfterHash_ = token.startsDirective();
    if (opening_.size() == kGuardTokens) return;
    opening_.push_back(token.text);
    // `#ifndef NAME`, then `#define NAME`.
    hasGuard_ = opening_.size() == kGuardTokens && opening_[1] == "ifndef" && opening_[4] == "define" &&
                opening_[2] == opening_[5];
  }

private:
  static constexpr size_t kGuardTokens = 6;

  std::vector<StringRef> opening_;
  int depth_ = 0;
  bool isAfterHash_ = false;
  bool hasGuard_ = false;
};

Finding complaintAt(const Range& range, const llvm::Twine& message) {
  return {.check = "unused-suppression", .range = range, .message = message.str()};
}

} // namespace

Suppressions::Suppressions(const std::string& file, const std::string& source) {
  const StringRef text = source;
  if (!text.contains(kKeyword)) return;
  Conditionals conditionals;
  Position place{file, 1, 1};
  size_t offset = 0;
  const auto moveTo = [&](const char* target) {
    for (; text.begin() + offset < target; ++offset) {
      place.line += text[offset] == '\n' ? 1 : 0;
      place.column = text[offset] == '\n' ? 1 : place.column + 1;
    }
  };
  forEachRawToken(source, [&](const RawToken& token) {
    if (!token.isComment) conditionals.see(token);
    if (conditionals.areOpen())
      for (const size_t begin : open_)
        comments_[begin].isConditional = true;
    if (!token.isComment || !token.text.contains(kKeyword)) return true;
    for (const StringRef line : llvm::split(token.text, '\n')) {
      moveTo(line.begin());
      read(line, place, conditionals.areOpen());
    }
    return true;
  });
}

void Suppressions::read(StringRef line, Position start, bool isConditional) {
  const auto rangeOf = [&](StringRef part) {
    const unsigned column = start.column + (part.begin() - line.begin());
    return Range{{start.file, start.line, column}, start.line, static_cast<unsigned>(column + part.size())};
  };
  for (size_t at = line.find(kKeyword); at != StringRef::npos; at = line.find(kKeyword, at)) {
    const StringRef word = line.substr(at).take_while(isWordCharacter);
    const bool startsWord = at == 0 || !isWordCharacter(line[at - 1]);
    at += word.size();
    const StringRef suffix = word.drop_front(kKeyword.size());
    if (!startsWord || !llvm::is_contained({"", "NEXTLINE", "BEGIN", "END"}, suffix)) continue;

    Comment comment{.firstLine = start.line, .isConditional = isConditional};
    if (StringRef list = line.substr(at); list.consume_front("(")) {
      list = list.split(')').first;
      at += list.size();
      for (const StringRef item : llvm::split(list, ','))
        if (!item.trim().empty()) comment.items.push_back({item.trim().str(), rangeOf(item.trim())});
    } else {
      comment.items.push_back({"*", rangeOf(word)});
    }
    add(std::move(comment), suffix);
  }
}

void Suppressions::add(Comment comment, StringRef suffix) {
  if (suffix == "BEGIN") {
    open_.push_back(comments_.size());
  } else if (suffix == "END") {
    const auto begin = llvm::find_if(llvm::reverse(open_), [&](size_t index) {
      return std::ranges::is_permutation(comments_[index].items, comment.items, {}, &Item::pattern,
                                         &Item::pattern);
    });
    if (begin != open_.rend()) {
      comments_[*begin].lastLine = comment.firstLine;
      open_.erase(std::next(begin).base());
      return;
    }
    comment.isEnd = true;
  } else {
    comment.firstLine += suffix == "NEXTLINE" ? 1 : 0;
    comment.lastLine = comment.firstLine;
  }
  comments_.push_back(std::move(comment));
}

bool Suppressions::hide(const Finding& finding) {
  const Check* check = findCheck(finding.check);
  if (check == nullptr) return false;
  const Range& range = finding.range;
  // A bare NOLINT or a glob would hide the complaint about its own neighbour.
  const bool needsName = check->name == "unused-suppression";
  bool isHidden = false;
  for (Comment& comment : comments_) {
    if (comment.lastLine < range.begin.line || comment.firstLine > std::max(range.endLine, range.begin.line))
      continue;
    const auto names = [&](StringRef pattern) {
      return needsName ? pattern.ends_with(check->name) : anySelects(pattern.str(), *check);
    };
    // In `*,-data-race` the last word on a check counts.
    bool isSpared = false;
    for (Item& item : llvm::reverse(comment.items)) {
      StringRef pattern = item.pattern;
      if (pattern.consume_front("-"))
        isSpared |= names(pattern);
      else if (!isSpared && names(pattern))
        isHidden = item.isUsed = true;
    }
  }
  return isHidden;
}

std::vector<Finding>
Suppressions::unused(llvm::function_ref<bool(const Check&, unsigned, unsigned)> wouldHaveFired) const {
  std::vector<Finding> findings;
  for (const Comment& comment : comments_)
    for (const Item& item : comment.items) {
      llvm::Expected<const Check&> check = checkNamed(item.pattern);
      const bool isKnown = static_cast<bool>(check);
      llvm::consumeError(check.takeError());
      // Any other name may be one of clang-tidy's.
      if (!isKnown && !StringRef(item.pattern).starts_with("cudalint-")) continue;

      if (llvm::Error error = validateSelector(item.pattern))
        findings.push_back(complaintAt(item.range, llvm::toString(std::move(error))));
      else if (comment.lastLine == 0)
        findings.push_back(complaintAt(
            item.range, comment.isEnd
                            ? "this NOLINTEND has no NOLINTBEGIN with the same checks"
                            : "this NOLINTBEGIN has no NOLINTEND with the same checks, so it hides nothing"));
      else if (isKnown && !item.isUsed && !comment.isConditional && check->run &&
               wouldHaveFired(*check, comment.firstLine, comment.lastLine))
        findings.push_back(complaintAt(item.range, "'" + llvm::Twine(check->name) +
                                                       "' finds nothing here; remove it from the comment"));
    }
  return findings;
}

} // namespace cudalint
