#include "frontend/index/IndexSource.h"

#include "frontend/host/CallGraph.h"
#include "frontend/host/Layout.h"
#include "frontend/index/Promotions.h"
#include "frontend/index/Spelling.h"
#include "frontend/index/UserFunctions.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/Support/SaveAndRestore.h>

#include <set>

namespace cudalint {
namespace {

using llvm::dyn_cast;

/// `tile` in `tile[y][x].re`, `view.data` in `view.data[i]`.
const clang::Expr* indexedVariableIn(const clang::Expr* expression) {
  expression = expression->IgnoreParenCasts();
  if (const auto* member = dyn_cast<clang::MemberExpr>(expression)) {
    const bool isIndexed = member->getType()->isPointerType() || member->isImplicitAccess();
    return isIndexed ? member : indexedVariableIn(member->getBase());
  }
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(expression))
    return indexedVariableIn(element->getBase());
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression))
    return indexedVariableIn(unary->getSubExpr());
  if (const auto* sum = dyn_cast<clang::BinaryOperator>(expression)) return indexedVariableIn(sum->getLHS());
  if (const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(expression))
    return indexedVariableIn(call->getArg(0));
  return llvm::isa<clang::DeclRefExpr>(expression) ? expression : nullptr;
}

bool picksElement(const clang::Stmt* statement) {
  if (const auto* reference = llvm::dyn_cast_or_null<clang::DeclRefExpr>(statement)) {
    const auto* variable = dyn_cast<clang::VarDecl>(reference->getDecl());
    return variable && variable->hasAttr<clang::CUDASharedAttr>();
  }
  const auto* sum = llvm::dyn_cast_or_null<clang::BinaryOperator>(statement);
  return statement &&
         (llvm::isa<clang::ArraySubscriptExpr>(statement) || (sum && sum->getType()->isPointerType()) ||
          llvm::any_of(statement->children(), picksElement));
}

/// The children that stand as statements, and so throw their values away.
llvm::SmallVector<const clang::Stmt*> statementsIn(const clang::Stmt& parent) {
  if (const auto* choice = dyn_cast<clang::IfStmt>(&parent)) return {choice->getThen(), choice->getElse()};
  if (const auto* loop = dyn_cast<clang::ForStmt>(&parent)) return {loop->getBody()};
  if (const auto* loop = dyn_cast<clang::CXXForRangeStmt>(&parent)) return {loop->getBody()};
  if (const auto* loop = dyn_cast<clang::WhileStmt>(&parent)) return {loop->getBody()};
  if (const auto* label = dyn_cast<clang::SwitchCase>(&parent)) return {label->getSubStmt()};
  return llvm::isa<clang::CompoundStmt>(parent) ? llvm::to_vector_of<const clang::Stmt*>(parent.children())
                                                : llvm::SmallVector<const clang::Stmt*>();
}

class Indexer : public clang::DynamicRecursiveASTVisitor {
public:
  explicit Indexer(ParsedUnit& unit) : unit_(unit), context_(unit.context()) {}

  SourceIndex run() {
    for (const clang::Decl* declaration : unit_.topLevelDeclarations())
      addGlobals(*declaration);
    for (const clang::FunctionDecl* function : userFunctionsOf(unit_)) {
      if (function->isDependentContext()) continue;
      isDeviceCode_ = runsOnDevice(*function) || function->isConstexpr();
      TraverseStmt(function->getBody());
    }
    return std::move(index_);
  }

  bool TraverseLambdaExpr(clang::LambdaExpr* lambda) override {
    const llvm::SaveAndRestore inLambda(isDeviceCode_,
                                        isDeviceCode_ || runsOnDevice(*lambda->getCallOperator()));
    return clang::DynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
  }

  bool VisitStmt(clang::Stmt* statement) override {
    if (!isDeviceCode_) {
      for (const clang::Stmt* child : statementsIn(*statement))
        addIfErrorIsDiscarded(child);
      return true;
    }
    if (const auto* choice = dyn_cast<clang::IfStmt>(statement))
      addCondition(choice->getCond(), choice->getBeginLoc());
    if (const auto* loop = dyn_cast<clang::ForStmt>(statement))
      addCondition(loop->getCond(), loop->getBeginLoc());
    if (const auto* loop = dyn_cast<clang::WhileStmt>(statement))
      addCondition(loop->getCond(), loop->getBeginLoc());
    if (const auto* expression = dyn_cast<clang::Expr>(statement);
        expression && !expression->getType().isNull() && !expression->isTypeDependent()) {
      addExpression(*expression);
      if (std::optional<Promotion> promotion = promotionIn(*expression, unit_))
        index_.promotions.push_back(std::move(*promotion));
    }
    return true;
  }

  bool VisitVarDecl(clang::VarDecl* variable) override {
    if (isDeviceCode_) addVariable(*variable);
    return true;
  }

private:
  void add(clang::SourceLocation anchor, ExpressionRole role, const clang::Expr& expression) {
    // Instantiations of one template share their places.
    if (!seen_.emplace(anchor, role).second) return;
    const bool isAccess = role == ExpressionRole::Read || role == ExpressionRole::Written;
    const clang::Expr* base = isAccess ? indexedVariableIn(&expression) : nullptr;
    index_.expressions.emplace(unit_.positionOf(anchor),
                               Expression{role, rangeOf(expression.getSourceRange(), unit_),
                                          briefTextOf(expression, unit_),
                                          base ? briefTextOf(*base, unit_) : "",
                                          role <= ExpressionRole::Call && picksElement(&expression)});
  }

  void addCondition(const clang::Expr* condition, clang::SourceLocation keyword) {
    if (!condition) return;
    for (const clang::SourceLocation anchor : {keyword, condition->getBeginLoc(), condition->getExprLoc()})
      add(anchor, ExpressionRole::Condition, *condition);
  }

  void addExpression(const clang::Expr& expression) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(&expression);
    const auto* unary = dyn_cast<clang::UnaryOperator>(&expression);
    const auto* overloaded = dyn_cast<clang::CXXOperatorCallExpr>(&expression);
    const clang::SourceLocation anchor = expression.getExprLoc();
    if (binary && binary->isAssignmentOp()) {
      add(anchor, ExpressionRole::Written, *binary->getLHS());
    } else if (unary && unary->isIncrementDecrementOp()) {
      add(anchor, ExpressionRole::Written, *unary->getSubExpr());
    } else if (overloaded && overloaded->isAssignmentOp()) {
      add(anchor, ExpressionRole::Written, *overloaded->getArg(0));
      if (overloaded->getArg(1)->isLValue()) add(anchor, ExpressionRole::Read, *overloaded->getArg(1));
    } else if (expression.isGLValue() && !llvm::isa<clang::ImplicitCastExpr, clang::ParenExpr>(expression)) {
      if (mayBeInMemory(expression)) add(anchor, ExpressionRole::Read, expression);
      addRecord(expression.getType());
    } else if (llvm::isa<clang::CallExpr>(expression)) {
      add(anchor, ExpressionRole::Call, expression);
    } else if (binary && binary->getType()->isIntegralOrEnumerationType()) {
      add(anchor, binary->isComparisonOp() ? ExpressionRole::Condition : ExpressionRole::Arithmetic,
          expression);
    } else if (const auto* cast = dyn_cast<clang::CastExpr>(&expression);
               cast && cast->getCastKind() == clang::CK_IntegralCast) {
      add(anchor, ExpressionRole::Arithmetic, expression);
    }
  }

  static bool mayBeInMemory(const clang::Expr& expression) {
    const auto* reference = dyn_cast<clang::DeclRefExpr>(&expression);
    const auto* variable = reference ? dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
    return !reference ||
           (variable && (!variable->hasLocalStorage() || variable->getType()->isReferenceType()));
  }

  void addRecord(clang::QualType type) {
    const clang::CXXRecordDecl* record =
        (type->isPointerType() ? type->getPointeeType() : type)->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition() || !seenRecords_.insert(record).second) return;
    const unsigned bytes = byteSizeOf(context_.getCanonicalTagType(record), context_);
    if (bytes == 0 || !unit_.isUserCode(record->getLocation())) return;
    const clang::TypedefNameDecl* alias = record->getTypedefNameForAnonDecl();
    Record& entry =
        index_.records.emplace_back(Record{alias ? alias->getNameAsString() : record->getNameAsString(),
                                           unit_.positionOf(record->getLocation()), bytes});
    addFields(*record, 0, entry);
  }

  void addFields(const clang::CXXRecordDecl& record, unsigned offset, Record& entry) {
    for (const clang::CXXBaseSpecifier& base : record.bases())
      if (const clang::CXXRecordDecl* part = base.getType()->getAsCXXRecordDecl();
          part && part->hasDefinition())
        addFields(*part, offset + byteOffsetOfBase(context_.getCanonicalTagType(&record), base.getType()),
                  entry);
    for (const clang::FieldDecl* field : record.fields())
      if (field->isAnonymousStructOrUnion())
        addFields(*field->getType()->getAsCXXRecordDecl(), offset + byteOffsetOf(*field), entry);
      else
        entry.fields.push_back({field->getNameAsString(),
                                field->getType().getAsString(context_.getPrintingPolicy()),
                                offset + byteOffsetOf(*field), byteSizeOf(field->getType(), context_)});
  }

  void addGlobals(const clang::Decl& declaration) {
    if (!unit_.isUserCode(declaration.getLocation())) return;
    if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration)) addVariable(*variable);
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
      for (const clang::Decl* member : llvm::cast<clang::DeclContext>(declaration).decls())
        addGlobals(*member);
  }

  void addVariable(const clang::VarDecl& variable) {
    const auto* constant = variable.getAttr<clang::CUDAConstantAttr>();
    MemorySpace space = variable.hasLocalStorage() ? MemorySpace::Local : MemorySpace::Global;
    if (variable.hasAttr<clang::CUDASharedAttr>()) space = MemorySpace::Shared;
    if (constant && !constant->isImplicit()) space = MemorySpace::Constant;
    const bool isPlain = space == MemorySpace::Local || space == MemorySpace::Global;
    if ((isPlain && !variable.getType()->isArrayType()) ||
        !seen_.emplace(variable.getLocation(), ExpressionRole::Call).second)
      return;
    index_.variables.push_back(
        {variable.getNameAsString(), rangeOf(variable.getLocation(), unit_), space,
         variable.hasExternalStorage() ? 0 : byteSizeOf(variable.getType(), context_)});
  }

  void addIfErrorIsDiscarded(const clang::Stmt* statement) {
    const auto* expression = llvm::dyn_cast_or_null<clang::Expr>(statement);
    const auto* call = expression ? dyn_cast<clang::CallExpr>(expression->IgnoreImplicit()) : nullptr;
    const clang::FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
    if (callee && isRuntimeFunction(*callee, {unit_, {}}) && call->getType()->isEnumeralType())
      index_.discardedErrors.push_back(
          {ExpressionRole::Call, rangeOf(call->getSourceRange(), unit_), callee->getNameAsString()});
  }

  ParsedUnit& unit_;
  clang::ASTContext& context_;
  SourceIndex index_;
  std::set<std::pair<clang::SourceLocation, ExpressionRole>> seen_;
  llvm::DenseSet<const clang::Decl*> seenRecords_;
  bool isDeviceCode_ = false;
};

} // namespace

SourceIndex indexSource(ParsedUnit& unit) { return Indexer(unit).run(); }

} // namespace cudalint
