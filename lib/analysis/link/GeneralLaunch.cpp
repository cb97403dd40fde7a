#include "analysis/link/GeneralLaunch.h"

#include "analysis/link/Operands.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

/// Operations in the terms of a grid and a block.
constexpr size_t kMostPlainOperations = 12;

/// Rebuilds terms over symbols that stand for some of their parts.
class StandIns {
public:
  StandIns(const IsolatedLaunch& given, IsolatedLaunch& general) : given_(given), general_(general) {}

  /// With a new symbol for the whole of it, unless it can be said in the earlier ones.
  Term cover(const Term& term, const std::string& name) {
    if (!term) return term;
    if (Term rebuilt = express(term)) return rebuilt;
    symbols_[term.core().hash()] = standInFor(term.core(), name);
    rebuilt_.clear();
    return express(term);
  }

  Term standInFor(const Term& term, const std::string& name) {
    Term symbol = fresh(term.bits(), name);
    general_.symbols.back().isComputed = !isMadeOfSizes(term, given_.symbols);
    return symbol;
  }

  Term fresh(unsigned bits, const std::string& name = "") {
    general_.symbols.push_back({name, bits});
    return Term::symbol(general_.symbols.size() - 1, bits);
  }

  /// Null if it holds a symbol of the host's outside the parts that are stood for.
  Term express(const Term& term) {
    if (!term || term.value()) return term;
    if (const auto symbol = symbols_.find(term.hash()); symbol != symbols_.end()) return symbol->second;
    if (const auto known = rebuilt_.find(term.identity()); known != rebuilt_.end()) return known->second;
    llvm::SmallVector<Term, 3> operands;
    for (const Term& operand : term.operands())
      if (!operands.emplace_back(express(operand))) break;
    return rebuilt_[term.identity()] =
               operands.empty() || !operands.back() ? Term() : withOperands(term, operands);
  }

  void keepFact(const Term& fact) {
    if (Term rebuilt = express(fact)) return general_.launch->facts.push_back(std::move(rebuilt));
    if (fact.op() == TermOp::And && opened_.insert(fact.identity()).second)
      for (const Term& part : fact.operands())
        keepFact(part);
  }

private:
  const IsolatedLaunch& given_;
  IsolatedLaunch& general_;
  /// By the hash of what each stands for.
  std::map<uint64_t, Term> symbols_;
  llvm::DenseMap<const void*, Term> rebuilt_;
  llvm::DenseSet<const void*> opened_;
};

std::string nameOf(const ArgumentField& field, llvm::ArrayRef<Slot> slots) {
  const auto* slot = llvm::find_if(slots, [&](const Slot& each) {
    return !each.source && each.parameter == field.parameter && each.offset == field.offset;
  });
  return slot == slots.end() ? "" : slot->name;
}

/// An argument's parameter and offset; for an axis of the grid, no parameter.
using Field = std::pair<unsigned, unsigned>;

/// The fields in `open` get symbols of their own, whatever they hold.
IsolatedLaunch generalized(const IsolatedLaunch& given, llvm::ArrayRef<Slot> slots,
                           const std::set<Field>& open) {
  IsolatedLaunch general{.launch = given.launch,
                         .buffers = given.buffers,
                         .hint = given.hint,
                         .isGeneral = true,
                         .standsForUnseen = given.standsForUnseen};
  if (!given.launch) return given;
  Launch& launch = *general.launch;
  StandIns standIns(given, general);
  for (const auto [axis, size] : llvm::enumerate(launch.block))
    size = standIns.cover(size, std::string("blockDim.") + axisName(axis));
  for (ArgumentField& field : launch.arguments) {
    field.value = field.value && open.contains({field.parameter, field.offset})
                      ? standIns.standInFor(field.value, nameOf(field, slots))
                      : standIns.cover(field.value, nameOf(field, slots));
    field.pointer.offset = standIns.cover(field.pointer.offset, "the offset of " + nameOf(field, slots));
  }
  for (const auto [axis, size, cluster] : llvm::enumerate(launch.grid, launch.cluster)) {
    const std::string name = std::string("gridDim.") + axisName(axis);
    size = open.contains({Slot::kNoParameter, axis}) ? standIns.fresh(size.bits(), name)
                                                     : standIns.cover(size, name);
    cluster = standIns.cover(cluster, std::string("clusterDim.") + axisName(axis));
  }
  launch.sharedBytes = standIns.cover(launch.sharedBytes, "the dynamic shared memory");
  launch.sharedBytesAllowed = standIns.cover(launch.sharedBytesAllowed, "the shared memory allowed");
  launch.facts.clear();
  for (const Term& fact : given.launch->facts)
    standIns.keepFact(fact);
  // What ties these to the sizes is gone.
  launch.memory.clear();
  for (Buffer& buffer : general.buffers)
    buffer.bytes = {};
  return general;
}

/// Those that are a constant in some launch, and not that one in all.
std::set<Field> changingConstantsOf(llvm::ArrayRef<IsolatedLaunch> launches) {
  std::map<Field, std::set<std::optional<uint64_t>>> values;
  for (const IsolatedLaunch& each : launches) {
    if (!each.launch) continue;
    for (const ArgumentField& field : each.launch->arguments)
      if (field.value) values[{field.parameter, field.offset}].insert(field.value.value());
    for (const auto [axis, size] : llvm::enumerate(each.launch->grid))
      values[{Slot::kNoParameter, axis}].insert(size.value());
  }
  std::erase_if(values, [](const auto& entry) { return entry.second.size() == 1; });
  const auto fields = llvm::make_first_range(values);
  return {fields.begin(), fields.end()};
}

} // namespace

bool isInvolved(const IsolatedLaunch& isolated) {
  if (!isolated.launch) return false;
  std::set<uint64_t> operations;
  const auto note = [&](const Term& part) {
    if (!part.value() && part.operands().size() > 1) operations.insert(part.hash());
  };
  for (const Term& size : llvm::concat<const Term>(isolated.launch->grid, isolated.launch->block))
    size.forEachPart(note);
  return operations.size() > kMostPlainOperations;
}

IsolatedLaunch generalFormOf(const IsolatedLaunch& given, llvm::ArrayRef<Slot> slots) {
  return generalized(given, slots, {});
}

std::vector<IsolatedLaunch> generalFormsOf(llvm::ArrayRef<IsolatedLaunch> launches,
                                           llvm::ArrayRef<Slot> slots) {
  const std::set<Field> open = changingConstantsOf(launches);
  llvm::MapVector<uint64_t, IsolatedLaunch> forms;
  for (const IsolatedLaunch& given : launches) {
    IsolatedLaunch form = generalized(given, slots, open);
    if (!form.launch) return launches.vec();
    const std::vector<Term> facts = std::exchange(form.launch->facts, {});
    form.launch->isUncertain = false;
    const auto [known, isNew] = forms.try_emplace(fingerprintOf(form), form);
    std::vector<Term>& shared = known->second.launch->facts;
    if (isNew) shared = facts;
    llvm::erase_if(shared, [&](const Term& fact) {
      return llvm::none_of(facts, [&](const Term& other) { return fact.sameAs(other); });
    });
  }
  const auto all = llvm::make_second_range(forms);
  return {all.begin(), all.end()};
}

IsolatedLaunch withAnySizes(const IsolatedLaunch& given) {
  IsolatedLaunch open{.launch = Launch(),
                      .buffers = given.buffers,
                      .hint = given.hint,
                      .isGeneral = true,
                      .standsForUnseen = true};
  StandIns standIns(given, open);
  for (const auto shape : {&Launch::grid, &Launch::block})
    for (const auto [axis, size] : llvm::enumerate((*given.launch).*shape))
      ((*open.launch).*shape)[axis] =
          axis != 0 && size.value() == 1 ? Term::constant(1, 32) : standIns.fresh(32);
  for (const ArgumentField& field : given.launch->arguments) {
    if (!field.pointer.buffer) continue;
    // In a buffer of unknown length, a pointer's place matters only beside another's.
    const bool isAlone = llvm::count_if(given.launch->arguments, [&](const ArgumentField& other) {
                           return other.pointer.buffer == field.pointer.buffer;
                         }) == 1;
    open.launch->arguments.push_back(
        {.parameter = field.parameter,
         .offset = field.offset,
         .pointer = {field.pointer.buffer, isAlone ? Term::constant(0, 64) : standIns.fresh(64)}});
  }
  for (Buffer& buffer : open.buffers)
    buffer.bytes = {};
  return open;
}

} // namespace cudalint
