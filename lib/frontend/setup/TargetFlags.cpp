#include "frontend/setup/TargetFlags.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

void addNamed(llvm::StringRef names, std::set<Architecture>& architectures) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(names, words, "=,[]\"'\\ ");
  for (llvm::StringRef word : words) {
    word.consume_front("lto_");
    if (const std::optional<Architecture> named = Architecture::named(word)) architectures.insert(*named);
  }
}

} // namespace

void TargetFlags::addCode(llvm::StringRef value) { addNamed(value, codes_); }

void TargetFlags::addGenerated(llvm::StringRef value) {
  for (const llvm::StringRef item : llvm::split(value, ','))
    addNamed(item, item.contains("arch=") ? generatedFrom_ : generatedFor_);
}

Targets TargetFlags::targets() const {
  std::set<Architecture> compiled = generatedFrom_.empty() ? generatedFor_ : generatedFrom_;
  if (architecture_) compiled.insert(*architecture_);
  if (compiled.empty()) compiled = codes_;

  std::set<unsigned> gpus;
  for (const Architecture& code : llvm::concat<const Architecture>(codes_, generatedFor_))
    gpus.insert(code.number);
  if (architecture_ && codes_.empty()) gpus.insert(architecture_->number);
  if (gpus.empty() && !compiled.empty()) gpus.insert(compiled.begin()->number);
  return {{compiled.begin(), compiled.end()}, {gpus.begin(), gpus.end()}};
}

} // namespace cudalint
