#include "driver/CheckSelection.h"

#include "driver/Suggestion.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/GlobPattern.h>

#include <array>

namespace cudalint {
namespace {

/// How closely an item names a check, from the loosest to the closest.
enum class Match : uint8_t { None, All, Group, Glob, Name };

constexpr std::array<llvm::StringRef, 4> kGroupItems{"all", "correctness", "performance", "advice"};

/// As in a NOLINT comment, a name may carry the tool's prefix.
llvm::StringRef withoutPrefix(llvm::StringRef item) {
  item.consume_front("cudalint-");
  return item;
}

llvm::Error unknownCheck(llvm::StringRef name, llvm::ArrayRef<Check> known,
                         llvm::ArrayRef<llvm::StringRef> otherNames) {
  std::vector<llvm::StringRef> names = otherNames.vec();
  for (const Check& check : known)
    names.emplace_back(check.name);
  const std::string hint = didYouMean(name, names);
  return llvm::createStringError("unknown check '" + name + "'" +
                                 (hint.empty() ? "; --list-checks shows them all" : hint));
}

bool isGlob(llvm::StringRef item) { return item.find_first_of("*?[") != llvm::StringRef::npos; }

Match matchOf(llvm::StringRef item, const Check& check) {
  if (item == llvm::StringRef(check.name)) return Match::Name;
  if (item == "all" || item == "*") return Match::All;
  if (item == llvm::StringRef(nameOf(check.group))) return Match::Group;
  if (!isGlob(item)) return Match::None;
  const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(item));
  return glob && glob->match(check.name) ? Match::Glob : Match::None;
}

Match closestMatch(llvm::ArrayRef<std::string> items, const Check& check) {
  Match closest = Match::None;
  for (const std::string& item : items)
    closest = std::max(closest, matchOf(withoutPrefix(item), check));
  return closest;
}

llvm::Error validate(llvm::StringRef item, llvm::ArrayRef<Check> known) {
  const auto matches = [&](const Check& check) { return matchOf(item, check) != Match::None; };
  if (llvm::is_contained(kGroupItems, item) || llvm::any_of(known, matches)) return llvm::Error::success();
  if (isGlob(item))
    return llvm::createStringError("no check matches '" + item + "'; --list-checks shows them all");
  return unknownCheck(item, known, kGroupItems);
}

} // namespace

llvm::Expected<std::vector<const Check*>> selectChecks(const CheckSelection& selection,
                                                       llvm::ArrayRef<Check> known) {
  auto wanted = selection.select.value_or(std::vector<std::string>{"correctness", "performance"});
  llvm::append_range(wanted, selection.extendSelect);
  for (const std::string& item : llvm::concat<const std::string>(wanted, selection.ignore))
    if (llvm::Error error = validate(withoutPrefix(item), known)) return error;

  std::vector<const Check*> selected;
  for (const Check& check : known) {
    Match wish = closestMatch(wanted, check);
    if (check.group == CheckGroup::Always) wish = std::max(wish, Match::All);
    if (wish > closestMatch(selection.ignore, check)) selected.push_back(&check);
  }
  return selected;
}

llvm::Expected<const Check&> checkNamed(llvm::StringRef name, llvm::ArrayRef<Check> known) {
  for (const Check& check : known)
    if (withoutPrefix(name) == llvm::StringRef(check.name)) return check;
  return unknownCheck(name, known, {});
}

} // namespace cudalint
