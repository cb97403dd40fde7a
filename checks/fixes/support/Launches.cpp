#include "checks/fixes/support/Launches.h"

#include "checks/fixes/support/Effects.h"

namespace cudalint {
namespace {

bool isBuiltin(const SyntaxNode& expression, llvm::StringRef name, unsigned axis) {
  return definitionOf(expression).is(Syntax::Builtin, (name + "." + llvm::Twine(axisName(axis))).str());
}

bool eitherWay(const SyntaxNode& binary, NodeTest one, NodeTest other) {
  return (one(binary[0]) && other(binary[1])) || (one(binary[1]) && other(binary[0]));
}

bool servesOnlyLaunches(const SyntaxNode& use, const SyntaxNode& kernel) {
  if (use.is(Syntax::Unparsed)) {
    const BuildBranch* branch = use.file ? use.file->branchAt(use.begin) : nullptr;
    return branch && branch->isInert;
  }
  const SyntaxNode* user = enclosing(use, [](const SyntaxNode& each) {
    return each.is(Syntax::Launch) || each.is(Syntax::Variable) || each.is(Syntax::Call, "printf");
  });
  if (!user || user->is(Syntax::Call)) return user != nullptr;
  if (user->is(Syntax::Launch)) return user->declaration == &kernel && isWithin(use, (*user)[0]);
  return !isWithin(use, *use.declaration) && isPure(*user) &&
         llvm::all_of(user->uses, [&](const SyntaxNode* each) { return servesOnlyLaunches(*each, kernel); });
}

} // namespace

const SyntaxNode* syntaxOf(const Kernel& kernel, const CheckContext& context) {
  const SyntaxNode* name = context.unit().source.syntax().nodeAt(kernel.range.begin);
  return name && name->is(Syntax::Function) ? name : nullptr;
}

const SyntaxNode* syntaxOf(const Launch* launch, const CheckContext& context) {
  const SyntaxNode* node = launch ? context.unit().source.syntax().nodeSpanning(launch->range) : nullptr;
  return node && isLaunch(*node) ? node : nullptr;
}

const SyntaxNode* syntaxOf(const Access& access, const Kernel& kernel, const CheckContext& context) {
  const SyntaxNode* node =
      context.unit().source.syntax().nodeSpanning(context.expressionOf(access, kernel).range);
  return node && node->parent ? node : nullptr;
}

std::vector<const Kernel*> kernelsOf(const SyntaxNode& function, const CheckContext& context) {
  std::vector<const Kernel*> kernels;
  if (!function.file) return kernels;
  const Position place = function.file->positionAt(function.anchor);
  for (const Kernel& kernel : context.unit().kernels)
    if (kernel.range.begin.line == place.line && kernel.range.begin == place) kernels.push_back(&kernel);
  return kernels;
}

std::vector<const Launch*> launchesOf(const Kernel& kernel, const CheckContext& context) {
  std::vector<const Launch*> launches;
  for (const Launch& launch : context.unit().host.launches)
    if (&context.unit().kernels[launch.kernel] == &kernel) launches.push_back(&launch);
  return launches;
}

bool isLaunch(const SyntaxNode& node) { return node.is(Syntax::Launch) && node[0].children.size() == 4; }

const SyntaxNode& partOf(const SyntaxNode& launch, LaunchPart part) {
  return launch[0][static_cast<size_t>(part)];
}

const SyntaxNode* extentOf(const SyntaxNode& launch, LaunchPart part, unsigned axis) {
  const SyntaxNode& argument = partOf(launch, part);
  const SyntaxNode& size = definitionOf(argument);
  if (size.is(Syntax::Construct))
    return axis < size.children.size() && size[axis].isWritten ? &size[axis] : nullptr;
  return axis == 0 && (argument.isInteger() || size.isInteger()) ? &argument : nullptr;
}

bool isDim3Name(const SyntaxNode& size) {
  return size.is(Syntax::Name) && size.typeKind == TypeKind::Other && size.bytes == kAxes * sizeof(unsigned);
}

std::string widthTextOf(const SyntaxNode& launch, LaunchPart part) {
  const SyntaxNode& size = partOf(launch, part);
  const SyntaxNode* extent = extentOf(launch, part, 0);
  if (!isPure(size)) return "";
  return extent && isWithin(*extent, size) ? factorText(*extent)
         : isDim3Name(size)                ? size.text().str() + ".x"
                                           : "";
}

const SyntaxNode* itemsOf(const SyntaxNode& extent) {
  bool isDivided = false;
  for (const SyntaxNode* part = &extent;;) {
    const SyntaxNode& node = isDivided ? core(*part) : definitionOf(*part);
    if (node.is(Syntax::Call) && !node.children.empty() && !isDivided) {
      if (llvm::StringRef(node.name).contains("min") || llvm::StringRef(node.name).contains("max"))
        return nullptr;
      isDivided = node.children.size() == 2;
      part = &node[0];
    } else if (node.is(Syntax::Binary, "/") && !isDivided) {
      isDivided = true;
      part = &node[0];
    } else if ((node.is(Syntax::Binary, "+") || node.is(Syntax::Binary, "-")) && node.isAnchorWritten) {
      part = &node[node.name == "+" && isPlainLiteral(node[0]) && !isPlainLiteral(node[1]) ? 1 : 0];
    } else {
      return isDivided && node.isWritten ? &node : nullptr;
    }
  }
}

bool servesOnly(const SyntaxNode& expression, const SyntaxNode& kernel) {
  const SyntaxNode& name = core(expression);
  if (&definitionOf(name) == &name) return true;
  const SyntaxNode& variable = *name.declaration;
  return llvm::all_of(variable.uses,
                      [&](const SyntaxNode* use) { return servesOnlyLaunches(*use, kernel); }) &&
         servesOnly(variable[0], kernel);
}

bool isGlobalIndex(const SyntaxNode& expression, unsigned axis) {
  const auto isThread = [&](const SyntaxNode& node) { return isBuiltin(node, "threadIdx", axis); };
  const auto isBlock = [&](const SyntaxNode& node) { return isBuiltin(node, "blockIdx", axis); };
  const auto isWidth = [&](const SyntaxNode& node) {
    return node.value || isBuiltin(node, "blockDim", axis);
  };
  const auto isStart = [&](const SyntaxNode& node) {
    const SyntaxNode& product = definitionOf(node);
    return product.is(Syntax::Binary, "*") && eitherWay(product, isBlock, isWidth);
  };
  const SyntaxNode& sum = definitionOf(expression);
  return sum.is(Syntax::Binary, "+") && eitherWay(sum, isThread, isStart);
}

bool isCooperative(const Kernel& kernel, const SyntaxNode& function) {
  const auto isShared = [](const SyntaxNode& node) {
    return involvesOtherThreads(node) || (node.declaration && node.declaration->isShared);
  };
  const auto isMeeting = [](const Operation& each) {
    return each.kind == Operation::Kind::Barrier || each.kind == Operation::Kind::WarpFunction;
  };
  return kernel.hasBarrier || reaches(function, isShared) || llvm::any_of(kernel.operations, isMeeting) ||
         llvm::any_of(kernel.accesses, [](const Access& each) { return each.space == MemorySpace::Shared; });
}

std::set<Dim3> blocksOf(const SyntaxNode& function, const CheckContext& context, Audit& audit) {
  if (!audit.seesAllLaunches(function)) return {};
  std::set<Dim3> blocks;
  Nodes followed;
  for (const Kernel* kernel : kernelsOf(function, context))
    for (const Launch* launch : launchesOf(*kernel, context)) {
      if (!llvm::all_of(launch->block, [](const Term& side) { return side && side.value(); })) return {};
      blocks.insert({*launch->block[0].value(), *launch->block[1].value(), *launch->block[2].value()});
      followed.push_back(syntaxOf(launch, context));
    }
  for (const SyntaxNode* use : function.uses) {
    if (!isLaunch(*use)) continue;
    if (!llvm::is_contained(followed, use)) return {};
    if (const Variation variation = variationBehind(partOf(*use, LaunchPart::Block)))
      audit.doubt(variation.cause + ", and with it the block");
    const auto isParameter = [](const SyntaxNode& node) {
      return node.is(Syntax::Variable) && node.parent && node.parent->is(Syntax::Function);
    };
    if (dependsOn(partOf(*use, LaunchPart::Block), isParameter))
      audit.doubt("another caller may choose another block");
  }
  return blocks;
}

std::optional<Dim3> fixedBlockOf(const SyntaxNode& function, const CheckContext& context, Audit& audit) {
  const std::set<Dim3> blocks = blocksOf(function, context, audit);
  return blocks.size() == 1 ? std::optional(*blocks.begin()) : std::nullopt;
}

bool isOneDimensional(const Run& run) {
  return run.grid.count() == run.grid.x && run.block.count() == run.block.x;
}

std::string roundedUpQuotient(llvm::StringRef items, const SyntaxNode& divisor) {
  const std::string text = operandText(divisor);
  const std::string slack =
      isPlainLiteral(divisor) && divisor.value ? std::to_string(*divisor.value - 1) : text + " - 1";
  return llvm::formatv("({0} + {1}) / {2}", items, slack, text);
}

} // namespace cudalint
