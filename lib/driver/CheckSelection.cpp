#include "driver/CheckSelection.h"

#include "driver/Suggestion.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/GlobPattern.h>

#include <array>

namespace cudalint {
namespace {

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

bool matches(llvm::StringRef item, const Check& check) {
  if (item == "all" || item == llvm::StringRef(nameOf(check.group))) return true;
  const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(item));
  return glob && glob->match(check.name);
}

bool isSelected(const Check& check, llvm::ArrayRef<CheckSelection> layers) {
  bool isOn = check.group != CheckGroup::Advice;
  for (const CheckSelection& layer : layers) {
    if (layer.select) isOn = anySelects(*layer.select, check) || (isOn && check.group == CheckGroup::Always);
    isOn = (isOn || anySelects(layer.extendSelect, check)) && !anySelects(layer.ignore, check);
  }
  return isOn;
}

} // namespace

llvm::Error validateSelector(llvm::StringRef item, llvm::ArrayRef<Check> known) {
  item = withoutPrefix(item);
  const auto isMatched = [&](const Check& check) { return matches(item, check); };
  if (llvm::is_contained(kGroupItems, item) || llvm::any_of(known, isMatched)) return llvm::Error::success();
  if (item.find_first_of("*?[") != llvm::StringRef::npos)
    return llvm::createStringError("no check matches '" + item + "'; --list-checks shows them all");
  return unknownCheck(item, known, kGroupItems);
}

bool anySelects(llvm::ArrayRef<std::string> items, const Check& check) {
  return llvm::any_of(items, [&](llvm::StringRef item) { return matches(withoutPrefix(item), check); });
}

llvm::Expected<std::vector<const Check*>> selectChecks(llvm::ArrayRef<CheckSelection> layers,
                                                       llvm::ArrayRef<Check> known) {
  for (const CheckSelection& layer : layers) {
    const std::vector<std::string> select = layer.select.value_or(std::vector<std::string>());
    for (const std::string& item : llvm::concat<const std::string>(select, layer.extendSelect, layer.ignore))
      if (llvm::Error error = validateSelector(item, known)) return error;
  }
  std::vector<const Check*> selected;
  for (const Check& check : known)
    if (isSelected(check, layers)) selected.push_back(&check);
  return selected;
}

llvm::Expected<const Check&> checkNamed(llvm::StringRef name, llvm::ArrayRef<Check> known) {
  for (const Check& check : known)
    if (withoutPrefix(name) == llvm::StringRef(check.name)) return check;
  return unknownCheck(name, known, {});
}

} // namespace cudalint
