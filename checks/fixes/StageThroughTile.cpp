// A kernel that copies along rows on one side and down columns on the other keeps its launch. Its block's
// elements pass through a tile, and for the strided side the threads are dealt out anew, y first.
#include "checks/fixes/Fixes.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Rewriting.h"
#include "checks/fixes/support/SharedBudget.h"
#include "gpu/Transactions.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::fixes {
namespace {

/// A body of declarations, at most one guard, and one assignment.
struct Copy {
  const SyntaxNode& assignment;
  /// The body's statement from which on it is written anew.
  const SyntaxNode* start = nullptr;
  const SyntaxNode* guard = nullptr;
  bool isGuardAnExit = false;
  /// The variables before the guard, and behind it.
  Nodes outer;
  Nodes inner;
};

bool addVariables(const SyntaxNode& statement, Nodes& variables) {
  const auto isPlain = [](const SyntaxNode* variable) {
    return !variable->isStatic && variable->children.size() == 1 && (*variable)[0].isWritten &&
           isNeverModified(*variable) && variable->typeKind != TypeKind::Reference;
  };
  if (!statement.is(Syntax::Declaration) || !llvm::all_of(statement.children, isPlain)) return false;
  llvm::append_range(variables, statement.children);
  return true;
}

std::optional<Copy> asCopy(const SyntaxNode& body, const SyntaxNode& assignment) {
  Copy copy{assignment};
  llvm::ArrayRef<const SyntaxNode*> rest = body.children;
  rest = rest.drop_while([&](const SyntaxNode* each) { return addVariables(*each, copy.outer); });
  if (rest.empty()) return std::nullopt;
  copy.start = rest.front();
  if (const SyntaxNode& choice = *rest.front(); choice.is(Syntax::If) && choice[2].is(Syntax::Absent)) {
    const llvm::ArrayRef<const SyntaxNode*> arm = choice[1].is(Syntax::Block)
                                                      ? llvm::ArrayRef(choice[1].children)
                                                      : llvm::ArrayRef(choice.children).slice(1, 1);
    copy.guard = &choice[0];
    copy.isGuardAnExit = arm.size() == 1 && arm.front()->is(Syntax::Jump, "return");
    if (!copy.isGuardAnExit && rest.size() != 1) return std::nullopt;
    rest = copy.isGuardAnExit ? rest.drop_front() : arm;
    rest = rest.drop_while([&](const SyntaxNode* each) { return addVariables(*each, copy.inner); });
  }
  return rest.size() == 1 && rest.front() == &assignment ? std::optional(copy) : std::nullopt;
}

/// Writes one side of the copy, as the threads stand or as they are dealt out anew.
class Side {
public:
  Side(const Copy& copy, const SyntaxNode& expression, Patch& patch)
      : copy_(copy), expression_(expression), patch_(patch) {}

  /// Gives `threadIdx.x` and `.y` other values. Returns the declarations that this needs.
  std::string redeal(const std::string& x, const std::string& y, llvm::StringRef suffix) {
    const SyntaxNode& function = rootOf(expression_);
    for (const SyntaxNode* builtin :
         findAll(function, [](const SyntaxNode& node) { return node.is(Syntax::Builtin); }))
      if (builtin->name == "threadIdx.x" || builtin->name == "threadIdx.y")
        substitutions_.emplace_back(builtin, builtin->name.back() == 'x' ? x : y);
    std::string lines;
    for (const SyntaxNode* variable : copy_.outer) {
      if (!needs(*variable) || !dependsOnBuiltin(*variable, "threadIdx")) continue;
      const std::string name =
          freshName(variable->name +
                        (llvm::StringRef(variable->name).contains('_') ? "_" + suffix.lower() : suffix.str()),
                    &function);
      lines += declarationOf(*variable, name) + "\n";
      for (const SyntaxNode* use : variable->uses)
        substitutions_.emplace_back(use, name);
    }
    return lines;
  }

  std::string text() const { return textOf(expression_); }

  std::string guarded(const std::string& statement) const {
    if (!copy_.guard) return statement;
    const auto textOfPart = [&](const SyntaxNode& part) { return textOf(part); };
    const std::string head =
        "if (" + (copy_.isGuardAnExit ? negationOf(*copy_.guard, textOfPart) : textOf(*copy_.guard)) + ")";
    std::string lines;
    for (const SyntaxNode* variable : copy_.inner)
      if (needs(*variable)) lines += declarationOf(*variable, variable->name) + "\n";
    return lines.empty() ? head + " " + statement : head + " {\n" + nested(lines + statement) + "\n}";
  }

private:
  bool needs(const SyntaxNode& variable) const {
    return dependsOn(expression_, variable) || (copy_.guard && dependsOn(*copy_.guard, variable));
  }

  std::string textOf(const SyntaxNode& node) const { return textWith(node, substitutions_, patch_); }

  std::string declarationOf(const SyntaxNode& variable, const std::string& name) const {
    const SyntaxNode& first = (*variable.parent)[0];
    patch_.requireWritten(first.isAnchorWritten &&
                          (&first == &variable || variable.typeKind != TypeKind::Pointer));
    return first.file->text.slice(first.begin, first.anchor).str() + name + " = " + textOf(variable[0]) + ";";
  }

  const Copy& copy_;
  const SyntaxNode& expression_;
  Patch& patch_;
  Substitutions substitutions_;
};

/// Those between the tokens of the code that is written anew, a line each.
std::string commentsBetween(const SyntaxFile& file, size_t begin, size_t end) {
  std::string comments;
  for (const llvm::StringRef token : file.tokensIn(begin, end)) {
    for (const llvm::StringRef line : llvm::split(file.text.slice(begin, file.offsetOf(token)).trim(), '\n'))
      if (!line.trim().empty()) comments += line.trim().str() + "\n";
    begin = file.offsetOf(token) + token.size();
  }
  return comments;
}

/// The other side must run along rows, or exchanging x and y would do.
bool hasContiguousSide(const MeasuredAccess& measured) {
  return llvm::any_of(llvm::zip(measured.kernel.accesses, measured.run.costs->accesses),
                      [&](const auto& pair) {
                        const auto& [access, cost] = pair;
                        return access.op != measured.access.op && cost.isMeasured() &&
                               cost.laneStride == access.bytes && access.threadAxes == 3;
                      });
}

} // namespace

FixOffer stageThroughTile(const CheckContext& context, const MeasuredAccess& measured) {
  const SyntaxNode* function = syntaxOf(measured.kernel, context);
  const SyntaxNode* element = syntaxOf(measured.access, measured.kernel, context);
  if (!function || !element || &rootOf(*element) != function ||
      measured.cost.rowStride != measured.access.bytes || !hasContiguousSide(measured))
    return std::nullopt;
  const SyntaxNode& assignment = statementOf(*element);
  const std::optional<Copy> copy = asCopy(*function->children.back(), assignment);
  if (!copy || !assignment.is(Syntax::Binary, "=")) return std::nullopt;
  const SyntaxNode* out = baseVariableOf(assignment[0]);
  const auto isSteady = [](const SyntaxNode* part) { return isPure(*part); };
  if (!out || out->uses.size() != 1 || !isPure(assignment[0]) || !isPure(assignment[1]) ||
      !llvm::all_of(llvm::concat<const SyntaxNode* const>(copy->outer, copy->inner), isSteady) ||
      (copy->guard && !isPure(*copy->guard)))
    return std::nullopt;
  const std::string type = elementTypeOf(*out);
  const unsigned bytes = measured.access.bytes;

  Audit audit(context);
  const std::optional<Dim3> block = fixedBlockOf(*function, context, audit);
  if (!audit.require(block.has_value(), "a tile needs one block size, which the launches do not show"))
    return audit.refusal();
  if (type.empty() || block->z != 1 || block->y * bytes < gpu::kSectorBytes) return std::nullopt;
  // The columns that a warp takes together then start in different banks.
  const uint64_t padding =
      std::max<uint64_t>(1, gpu::kWarpSize / block->y) * std::max(1U, gpu::kBankBytes / bytes);
  audit.seesWholeKernel(*function);
  auditRoomToGrow(
      *function, [&](const Kernel&) { return block->y * (block->x + padding) * bytes; }, context, audit);
  audit.compares(*function);

  const std::string tile = freshName("tile", function);
  std::string dealing;
  std::string x = "threadIdx.y";
  std::string y = "threadIdx.x";
  if (block->x != block->y) {
    const std::string rank = freshName("rank", function);
    x = freshName("tileX", function);
    y = freshName("tileY", function);
    dealing = llvm::formatv(
        "int {0} = threadIdx.y * blockDim.x + threadIdx.x;\nint {1} = {0} / {3}, {2} = {0} % {3};\n", rank, x,
        y, block->y);
  }
  Patch patch;
  Side read(*copy, assignment[1], patch);
  Side write(*copy, assignment[0], patch);
  const bool isStore = measured.access.op == AccessOp::Store;
  dealing = "// Neighbouring lanes go down a column of the tile, which is a row in memory.\n" + dealing +
            (isStore ? write.redeal(x, y, "Out") : read.redeal(x, y, "In"));
  const std::string straight = tile + "[threadIdx.y][threadIdx.x]";
  const std::string across = tile + "[" + y + "][" + x + "]";
  const SyntaxNode& last = *function->children.back()->children.back();
  patch.replaceStatements(
      *copy->start, last,
      commentsBetween(*last.file, copy->start->begin, endOfStatement(last)) +
          llvm::formatv("__shared__ {0} {1}[{2}][{3} + {4}]; // For blocks of {3} x {2} threads.\n", type,
                        tile, block->y, block->x, padding)
              .str() +
          (isStore ? "" : dealing) + read.guarded((isStore ? straight : across) + " = " + read.text() + ";") +
          "\n__syncthreads();\n" + (isStore ? dealing : "") +
          write.guarded(write.text() + " = " + (isStore ? across : straight) + ";"));
  patch.removeOrphans(*function);
  FixOffer offer = audit.offer(patch, "go through a padded tile in shared memory");
  if (offer.fix) offer.fix->mayShiftCost = true;
  return offer;
}

} // namespace cudalint::fixes
