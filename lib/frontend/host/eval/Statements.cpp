#include "frontend/host/eval/Evaluator.h"
#include "frontend/host/eval/OuterWrites.h"

#include <clang/Basic/SourceManager.h>

namespace cudalint {

using llvm::dyn_cast;

void StatementExecutor::executeSwitch(const clang::SwitchStmt& statement) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  const Value tested = parts.expressions.evaluate(statement.getCond());
  const auto matches = [&](const clang::SwitchCase* label) {
    const auto* single = dyn_cast<clang::CaseStmt>(label);
    if (!single) return Term::boolean(false);
    const clang::QualType type = statement.getCond()->getType();
    const auto is = [&](clang::BinaryOperatorKind relation, const clang::Expr* end) {
      return arithmetic.truthOf(
          arithmetic.combine(relation, tested, type, parts.expressions.evaluate(end), type));
    };
    return single->caseStmtIsGNURange()
               ? is(clang::BO_GE, single->getLHS()) & is(clang::BO_LE, single->getRHS())
               : is(clang::BO_EQ, single->getLHS());
  };
  State unmatched = path.state();
  bool hasDefault = false;
  for (const clang::SwitchCase* label = statement.getSwitchCaseList(); label;
       label = label->getNextSwitchCase()) {
    unmatched.assume(~matches(label));
    hasDefault |= llvm::isa<clang::DefaultStmt>(label);
  }

  const State entry = path.state();
  path.end();
  stack.top().breaks.emplace_back();
  const clang::Stmt* body = statement.getBody();
  const auto* block = llvm::dyn_cast_or_null<clang::CompoundStmt>(body);
  for (const clang::Stmt* each :
       block ? llvm::ArrayRef(block->body_begin(), block->size()) : llvm::ArrayRef(body)) {
    while (const auto* label = llvm::dyn_cast_or_null<clang::SwitchCase>(each)) {
      State fallenThrough =
          std::exchange(path.state(), llvm::isa<clang::DefaultStmt>(label) ? unmatched : entry);
      if (llvm::isa<clang::CaseStmt>(label)) path.state().assume(matches(label));
      store.merge(path.state(), fallenThrough);
      each = label->getSubStmt();
    }
    execute(each);
  }
  std::vector<State> exits = std::move(stack.top().breaks.back());
  stack.top().breaks.pop_back();
  if (!hasDefault) exits.push_back(std::move(unmatched));
  path.join(std::move(exits));
}

// It shows what it launches, and leaves no mark on the paths on which nothing throws.
void StatementExecutor::visitHandler(const clang::CXXCatchStmt& handler, const clang::Stmt& tried,
                                     const State& entry) {
  State after = path.state();
  const HostFrame frame = stack.top();
  if (!after.isLive) path.state() = entry;
  // Any part of the try block may have run.
  store.forgetChanges(path.state(), entry);
  parts.escapes.forget(outerWritesOf({&tried}).assigned);
  path.state().facts = entry.facts;
  path.state().claims.clear();
  if (const clang::VarDecl* caught = handler.getExceptionDecl())
    stack.top().variables[caught] = store.unknown(context.VoidPtrTy, caught->getNameAsString());
  path.state().assume(store.newSymbol("an exception", 1, SymbolOrigin::Input));
  environment.onLostCode();
  execute(handler.getHandlerBlock());
  environment.onLostCode();
  stack.top() = frame;
  path.state() = std::move(after);
}

void StatementExecutor::executeAnyOutcome(const clang::CXXTryStmt& statement, unsigned firstHandler) {
  if (firstHandler == statement.getNumHandlers()) return execute(statement.getTryBlock());
  const auto handle = [&] {
    parts.escapes.forgetAllChangedBy(*statement.getTryBlock());
    execute(statement.getHandler(firstHandler)->getHandlerBlock());
    return Value{};
  };
  path.branch(arithmetic.truthOf({}), handle, [&] {
    executeAnyOutcome(statement, firstHandler + 1);
    return Value{};
  });
}

void StatementExecutor::executeTry(const clang::CXXTryStmt& statement) {
  if (isStrict) return executeAnyOutcome(statement, 0);
  const State entry = path.state();
  execute(statement.getTryBlock());
  for (unsigned index = 0; index < statement.getNumHandlers(); ++index)
    if (environment.matters(*statement.getHandler(index)))
      visitHandler(*statement.getHandler(index), *statement.getTryBlock(), entry);
  // What follows can still be reached through a handler.
  if (!path.state().isLive) path.abandon(HostObstacle::Catch);
}

// The other paths would go on without what this one does.
void StatementExecutor::giveUpAtJump() {
  if (!isStrict) return path.abandon(HostObstacle::Goto);
  path.hide(*stack.top().function->getBody());
  path.stop(HostObstacle::Goto);
}

void StatementExecutor::jumpTo(const clang::LabelDecl& label, clang::SourceLocation from) {
  if (!label.getStmt() || !label.getASTContext().getSourceManager().isBeforeInTranslationUnit(
                              from, label.getStmt()->getIdentLoc()))
    return giveUpAtJump();
  stack.top().jumps[&label].push_back(path.state());
  path.end();
}

void StatementExecutor::executeBody(const clang::FunctionDecl& definition) {
  execute(definition.getBody());
  // A jump into a block that no other path enters finds nobody at its label.
  if (llvm::all_of(stack.top().jumps, [](const auto& entry) { return entry.second.empty(); })) return;
  path.skip(*definition.getBody(), HostObstacle::Goto);
  if (isStrict || !path.state().isLive) giveUpAtJump();
}

void StatementExecutor::execute(const clang::Stmt* statement) {
  if (const auto* label = llvm::dyn_cast_or_null<clang::LabelStmt>(statement))
    path.join(std::exchange(stack.top().jumps[label->getDecl()], {}));
  if (!statement || !path.enter(*statement)) return;
  const auto leaveFor = [&](std::vector<std::vector<State>>& targets) {
    // In place of the destructors of the scopes that it leaves.
    if (isStrict && !stack.top().guards.empty()) {
      for (const Value& guard : llvm::make_second_range(stack.top().guards))
        store.forgetReached(path.state(), guard, /*keepsFirst=*/true);
      store.forgetShared(path.state());
    }
    if (!targets.empty()) targets.back().push_back(path.state());
    path.end();
  };
  const auto run = [&](const clang::Stmt* arm) {
    execute(arm);
    return Value{};
  };

  if (const auto* expression = dyn_cast<clang::Expr>(statement)) {
    parts.expressions.evaluate(expression);
  } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
    for (const clang::Decl* declaration : declarations->decls())
      if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) parts.variables.declare(*variable);
  } else if (const auto* choice = dyn_cast<clang::IfStmt>(statement)) {
    execute(choice->getInit());
    execute(choice->getConditionVariableDeclStmt());
    path.branch(
        choice->isConsteval() ? Term::boolean(choice->isNegatedConsteval())
                              : parts.expressions.test(choice->getCond()),
        [&] { return run(choice->getThen()); }, [&] { return run(choice->getElse()); });
  } else if (const auto* selection = dyn_cast<clang::SwitchStmt>(statement)) {
    executeSwitch(*selection);
  } else if (const auto* counted = dyn_cast<clang::ForStmt>(statement)) {
    execute(counted->getInit());
    parts.loops.run({counted, counted->getCond(), counted->getInc(), nullptr, counted->getBody(), false,
                     counted->getConditionVariableDeclStmt()});
  } else if (const auto* ranged = dyn_cast<clang::CXXForRangeStmt>(statement)) {
    for (const clang::Stmt* part : std::initializer_list<const clang::Stmt*>{
             ranged->getInit(), ranged->getRangeStmt(), ranged->getBeginStmt(), ranged->getEndStmt()})
      execute(part);
    parts.loops.run(
        {ranged, ranged->getCond(), ranged->getInc(), ranged->getLoopVarStmt(), ranged->getBody()});
  } else if (const auto* testFirst = dyn_cast<clang::WhileStmt>(statement)) {
    parts.loops.run({testFirst, testFirst->getCond(), nullptr, nullptr, testFirst->getBody(), false,
                     testFirst->getConditionVariableDeclStmt()});
  } else if (const auto* testLast = dyn_cast<clang::DoStmt>(statement)) {
    parts.loops.run({testLast, testLast->getCond(), nullptr, nullptr, testLast->getBody(), true});
  } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(statement)) {
    Value result = parts.expressions.evaluate(exit->getRetValue());
    if (path.state().isLive) stack.top().returns.emplace_back(path.state(), std::move(result));
    path.end();
  } else if (llvm::isa<clang::BreakStmt>(statement)) {
    leaveFor(stack.top().breaks);
  } else if (llvm::isa<clang::ContinueStmt>(statement)) {
    leaveFor(stack.top().continues);
  } else if (const auto* jump = dyn_cast<clang::GotoStmt>(statement)) {
    jumpTo(*jump->getLabel(), jump->getGotoLoc());
  } else if (llvm::isa<clang::IndirectGotoStmt>(statement) ||
             (isStrict && llvm::isa<clang::SwitchCase>(statement))) {
    giveUpAtJump();
  } else if (const auto* attempt = dyn_cast<clang::CXXTryStmt>(statement)) {
    executeTry(*attempt);
  } else if (const auto* assembly = dyn_cast<clang::AsmStmt>(statement)) {
    for (const clang::Expr* operand :
         llvm::concat<const clang::Expr* const>(assembly->outputs(), assembly->inputs()))
      parts.escapes.escapeOperand(parts.expressions.evaluate(operand), *operand, *operand);
  } else {
    const size_t guards = stack.top().guards.size();
    for (const clang::Stmt* child : statement->children())
      execute(child);
    if (llvm::isa<clang::CompoundStmt>(statement)) parts.variables.destroyGuards(guards);
  }
}

} // namespace cudalint
