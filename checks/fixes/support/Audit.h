// A fix's preconditions are allow-lists: it says which uses and which code it understands, and anything else
// rules it out. The uses of a name include those that only another build has (`Syntax::Unparsed`), and the
// driver holds the names that an audit relied on against the files that this unit does not read.
#pragma once

#include "checks/CheckContext.h"
#include "checks/fixes/support/Builds.h"
#include "checks/fixes/support/Patch.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace cudalint {

enum class Safety : uint8_t { Unsafe, Safe };

/// The first obstacle is kept. Each test returns whether there is still none.
class Audit {
public:
  explicit Audit(const CheckContext& context) : context_(context) {}

  bool holds() const { return obstacle_.empty(); }
  bool require(bool condition, const llvm::Twine& obstacle);
  /// The fix is still offered, as an unsafe one.
  void doubt(const llvm::Twine& reason);

  bool understandsUses(const SyntaxNode& declaration, NodeTest isUnderstood);
  /// The same for the parts of some code that pass `isRelevant`.
  bool understandsParts(const SyntaxNode& code, NodeTest isRelevant, NodeTest isUnderstood);
  /// Every build has the same code there and in all that it calls, and all of that is in sight.
  bool seesWhole(const SyntaxNode& code);
  /// Also, each instantiation was examined to its end.
  bool seesWholeKernel(const SyntaxNode& function);
  /// Every use of the kernel is a `<<<>>>` of this build, or a query that runs nothing.
  bool seesAllLaunches(const SyntaxNode& function);
  /// No file outside the unit may use it.
  void reliesOn(llvm::StringRef name);

  /// The driver is to run that kernel before and after the fix. Returns the request, to add to it.
  Comparison& compares(const SyntaxNode& function);

  FixOffer refusal() const;
  FixOffer offer(const Patch& patch, const llvm::Twine& title, Safety safety = Safety::Unsafe) const;

private:
  bool seesCallees(const SyntaxNode& code);

  const CheckContext& context_;
  std::string obstacle_;
  std::string doubt_;
  std::vector<std::string> sharedNames_;
  std::optional<Comparison> comparison_;
  llvm::SmallPtrSet<const SyntaxNode*, 8> seen_;
};

/// "tile.cuh:7".
std::string placeOf(const SyntaxNode& node);
/// Whether the kernel is only handed to a function such as `cudaFuncGetAttributes`.
bool isKernelQuery(const SyntaxNode& use);

} // namespace cudalint
