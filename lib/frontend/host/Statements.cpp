#include "frontend/host/Interpreter.h"
#include "frontend/host/Layout.h"

namespace cudalint {

using llvm::dyn_cast;

Value Interpreter::branch(const Term& condition, llvm::function_ref<Value()> ifTrue,
                          llvm::function_ref<Value()> ifFalse) {
  if (condition.value()) return condition.value() == 1 ? ifTrue() : ifFalse();
  State other = state_;
  state_.assume(condition);
  const Value first = state_.isLive ? ifTrue() : Value{};
  std::swap(state_, other);
  state_.assume(~condition);
  const Value second = state_.isLive ? ifFalse() : Value{};
  std::swap(state_, other);

  Value result = !state_.isLive ? second : !other.isLive ? first : store_.merge(condition, first, second);
  store_.merge(state_, other);
  return result;
}

// From the last to the first, so that the arms of each branch meet before anything else joins them.
void Interpreter::join(std::vector<State> others) {
  for (State& other : llvm::reverse(others)) {
    store_.merge(other, state_);
    state_ = std::move(other);
  }
}

void Interpreter::declare(const clang::VarDecl& variable) {
  if (!variable.hasLocalStorage()) return;
  const std::string name = variable.getNameAsString();
  const clang::QualType type = variable.getType();
  if (type->isReferenceType()) {
    const Value referent = evaluate(variable.getInit());
    frame().variables[&variable] = referent;
    return;
  }
  const Value address = newVariable(name, type, unit_.positionOf(variable.getLocation()));
  frame().variables[&variable] = address;
  if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
      record && record->hasDefinition() && record->getDestructor() &&
      program_.graph.usesGpu(*record->getDestructor()))
    frame().guards.push_back(&variable);
  if (!variable.getInit()) return;
  if (variable.isInvalidDecl())
    evaluate(variable.getInit());
  else if (type->isScalarType())
    store_.store(state_, address, labelled(evaluate(variable.getInit()), name), type);
  else
    initialize(address, type, variable.getInit());
}

void Interpreter::destroyGuards(size_t kept) {
  while (frame().guards.size() > kept && isRunning()) {
    const clang::VarDecl& variable = *frame().guards.back();
    frame().guards.pop_back();
    const clang::CXXDestructorDecl& destructor = *variable.getType()->getAsCXXRecordDecl()->getDestructor();
    if (shouldFollow(destructor))
      invoke(*destructor.getDefinition(), unit_.positionOf(variable.getLocation()), addressOf(variable), {});
  }
}

void Interpreter::executeSwitch(const clang::SwitchStmt& statement) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  const Value tested = evaluate(statement.getCond());
  const auto matches = [&](const clang::SwitchCase* label) {
    const auto* single = dyn_cast<clang::CaseStmt>(label);
    if (!single) return Term::boolean(false);
    const clang::QualType type = statement.getCond()->getType();
    return truthOf(combine(clang::BO_EQ, tested, type, evaluate(single->getLHS()), type));
  };
  State unmatched = state_;
  bool hasDefault = false;
  for (const clang::SwitchCase* label = statement.getSwitchCaseList(); label;
       label = label->getNextSwitchCase()) {
    unmatched.assume(~matches(label));
    hasDefault |= llvm::isa<clang::DefaultStmt>(label);
  }

  const State entry = state_;
  state_.isLive = false;
  frame().breaks.emplace_back();
  const clang::Stmt* body = statement.getBody();
  const auto* block = llvm::dyn_cast_or_null<clang::CompoundStmt>(body);
  for (const clang::Stmt* each :
       block ? llvm::ArrayRef(block->body_begin(), block->size()) : llvm::ArrayRef(body)) {
    while (const auto* label = llvm::dyn_cast_or_null<clang::SwitchCase>(each)) {
      State fallenThrough = std::exchange(state_, llvm::isa<clang::DefaultStmt>(label) ? unmatched : entry);
      if (llvm::isa<clang::CaseStmt>(label)) state_.assume(matches(label));
      store_.merge(state_, fallenThrough);
      each = label->getSubStmt();
    }
    execute(each);
  }
  std::vector<State> exits = std::move(frame().breaks.back());
  frame().breaks.pop_back();
  if (!hasDefault) exits.push_back(std::move(unmatched));
  join(std::move(exits));
}

void Interpreter::execute(const clang::Stmt* statement) {
  if (!statement || !isRunning()) return;
  ++steps_;
  const auto leaveFor = [&](std::vector<std::vector<State>>& targets) {
    if (!targets.empty()) targets.back().push_back(state_);
    state_.isLive = false;
  };
  const auto run = [&](const clang::Stmt* arm) {
    execute(arm);
    return Value{};
  };

  if (const auto* expression = dyn_cast<clang::Expr>(statement)) {
    evaluate(expression);
  } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
    for (const clang::Decl* declaration : declarations->decls())
      if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) declare(*variable);
  } else if (const auto* choice = dyn_cast<clang::IfStmt>(statement)) {
    execute(choice->getInit());
    execute(choice->getConditionVariableDeclStmt());
    branch(
        choice->isConsteval() ? Term::boolean(choice->isNegatedConsteval()) : test(choice->getCond()),
        [&] { return run(choice->getThen()); }, [&] { return run(choice->getElse()); });
  } else if (const auto* selection = dyn_cast<clang::SwitchStmt>(statement)) {
    executeSwitch(*selection);
  } else if (const auto* counted = dyn_cast<clang::ForStmt>(statement)) {
    execute(counted->getInit());
    executeLoop({counted, counted->getCond(), counted->getInc(), nullptr, counted->getBody()});
  } else if (const auto* ranged = dyn_cast<clang::CXXForRangeStmt>(statement)) {
    for (const clang::Stmt* part : std::initializer_list<const clang::Stmt*>{
             ranged->getInit(), ranged->getRangeStmt(), ranged->getBeginStmt(), ranged->getEndStmt()})
      execute(part);
    executeLoop({ranged, ranged->getCond(), ranged->getInc(), ranged->getLoopVarStmt(), ranged->getBody()});
  } else if (const auto* testFirst = dyn_cast<clang::WhileStmt>(statement)) {
    executeLoop({testFirst, testFirst->getCond(), nullptr, nullptr, testFirst->getBody()});
  } else if (const auto* testLast = dyn_cast<clang::DoStmt>(statement)) {
    executeLoop({testLast, testLast->getCond(), nullptr, nullptr, testLast->getBody(), true});
  } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(statement)) {
    Value result = evaluate(exit->getRetValue());
    if (state_.isLive) frame().returns.emplace_back(state_, std::move(result));
    state_.isLive = false;
  } else if (llvm::isa<clang::BreakStmt>(statement)) {
    leaveFor(frame().breaks);
  } else if (llvm::isa<clang::ContinueStmt>(statement)) {
    leaveFor(frame().continues);
  } else if (llvm::isa<clang::GotoStmt>(statement)) {
    // In host code a goto leads to the clean-up after an error.
    state_.isLive = false;
  } else if (const auto* attempt = dyn_cast<clang::CXXTryStmt>(statement)) {
    execute(attempt->getTryBlock());
  } else {
    const size_t guards = frame().guards.size();
    for (const clang::Stmt* child : statement->children())
      execute(child);
    if (llvm::isa<clang::CompoundStmt>(statement)) destroyGuards(guards);
  }
}

} // namespace cudalint
