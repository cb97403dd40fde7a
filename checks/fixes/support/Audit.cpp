#include "checks/fixes/support/Audit.h"

#include "checks/fixes/support/Launches.h"

namespace cudalint {
namespace {

std::string briefly(const SyntaxNode& node) {
  constexpr size_t kLongest = 40;
  const llvm::StringRef line = node.text().split('\n').first.rtrim();
  return "'" + line.take_front(kLongest).str() + (line.size() > kLongest ? "...'" : "'");
}

} // namespace

std::string placeOf(const SyntaxNode& node) {
  return node.file ? node.file->placeName(node.anchor) : "an unknown place";
}

bool isKernelQuery(const SyntaxNode& use) {
  const SyntaxNode* call = enclosing(use, [](const SyntaxNode& each) {
    return !each.is(Syntax::Cast) && !each.is(Syntax::Parentheses) && !each.is(Syntax::Unary, "&");
  });
  return use.is(Syntax::Name) && call && call->callee == Callee::Standard &&
         (call->name.starts_with("cudaOccupancy") || call->name == "cudaFuncGetAttributes" ||
          call->name == "cudaFuncSetCacheConfig");
}

bool Audit::require(bool condition, const llvm::Twine& obstacle) {
  if (!condition && holds()) obstacle_ = obstacle.str();
  return holds();
}

void Audit::doubt(const llvm::Twine& reason) {
  if (doubt_.empty()) doubt_ = reason.str();
}

void Audit::reliesOn(llvm::StringRef name) {
  if (!llvm::is_contained(sharedNames_, name)) sharedNames_.push_back(name.str());
}

bool Audit::understandsUses(const SyntaxNode& declaration, NodeTest isUnderstood) {
  if (!declaration.parent) reliesOn(llvm::StringRef(declaration.name).split('<').first);
  const auto stranger =
      llvm::find_if(declaration.uses, [&](const SyntaxNode* use) { return !isUnderstood(*use); });
  if (stranger == declaration.uses.end()) return holds();
  const SyntaxNode& use = **stranger;
  return require(
      false, use.is(Syntax::Unparsed)
                 ? placeOf(use) + " may use '" + declaration.name + "' in another build, a macro or a type"
                 : placeOf(use) + " uses '" + declaration.name + "' in a way that the change could break");
}

bool Audit::understandsParts(const SyntaxNode& code, NodeTest isRelevant, NodeTest isUnderstood) {
  for (const SyntaxNode* part : findAll(code, isRelevant))
    if (!isUnderstood(*part))
      return require(false, "the change could alter what " + briefly(*part) + " does at " + placeOf(*part));
  return holds();
}

bool Audit::seesWhole(const SyntaxNode& code) {
  if (!seen_.insert(&code).second) return holds();
  const Variation variation = variationOf(code);
  if (!require(variation.kind != Variation::Kind::Code, variation.cause)) return false;
  if (code.instances.empty()) return seesCallees(code);
  // The template itself has the arms of `if constexpr` that no instantiation took.
  for (const SyntaxNode* call : findAll(code, [](const SyntaxNode& part) { return part.is(Syntax::Call); }))
    if (call->declaration && call->declaration->is(Syntax::Function)) seesWhole(*call->declaration);
  return llvm::all_of(code.instances, [&](const SyntaxNode* instance) { return seesCallees(*instance); }) &&
         holds();
}

bool Audit::seesCallees(const SyntaxNode& code) {
  const auto runsCode = [](const SyntaxNode& part) {
    return (part.is(Syntax::Call) && !part.value) || part.callee == Callee::User;
  };
  for (const SyntaxNode* call : findAll(code, runsCode)) {
    if (call->callee != Callee::User && call->callee != Callee::Unknown) continue;
    const SyntaxNode* function =
        call->declaration && call->declaration->is(Syntax::Function) ? call->declaration : nullptr;
    if (!require(function, "the body of " + briefly(*call) + " at " + placeOf(*call) + " is not in sight") ||
        !require(!isOptionalAt(*function, *call), "'" + function->name + "' may differ between builds") ||
        !seesWhole(*function))
      return false;
  }
  return holds();
}

bool Audit::seesWholeKernel(const SyntaxNode& function) {
  seesWhole(function);
  for (const Kernel* kernel : kernelsOf(function, context_))
    require(kernel->status == KernelStatus::Analyzed, "'" + kernel->name + "' was not examined in full");
  return holds();
}

bool Audit::seesAllLaunches(const SyntaxNode& function) {
  return understandsUses(function, [](const SyntaxNode& use) { return isLaunch(use) || isKernelQuery(use); });
}

Comparison& Audit::compares(const SyntaxNode& function) {
  if (!comparison_) comparison_.emplace();
  for (const Kernel* kernel : kernelsOf(function, context_))
    if (const llvm::StringRef name = llvm::StringRef(kernel->name).split('<').first;
        !llvm::is_contained(comparison_->kernels, name))
      comparison_->kernels.push_back(name.str());
  return *comparison_;
}

FixOffer Audit::refusal() const {
  FixOffer offer;
  offer.reason = obstacle_;
  offer.isRuledOut = !holds();
  return offer;
}

FixOffer Audit::offer(const Patch& patch, const llvm::Twine& title, Safety safety) const {
  FixOffer offer = refusal();
  if (!holds()) return offer;
  std::optional<std::vector<Edit>> edits = patch.edits();
  offer.reason = edits ? doubt_ : patch.obstacle();
  if (edits)
    offer.fix = {.title = title.str(),
                 .isSafe = safety == Safety::Safe && doubt_.empty(),
                 .edits = std::move(*edits),
                 .sharedNames = sharedNames_,
                 .needsGain = comparison_.has_value(),
                 .comparison = comparison_};
  return offer;
}

} // namespace cudalint
