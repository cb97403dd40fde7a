#include "frontend/index/BuildSyntax.h"

#include "frontend/host/Layout.h"
#include "frontend/index/ParsedNames.h"
#include "frontend/index/UnparsedUses.h"
#include "frontend/index/UserFunctions.h"
#include "model/source/Syntax.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/PreprocessorOptions.h>

#include <map>

namespace cudalint {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using llvm::isa_and_nonnull;

/// What the compiler's own node stands for; null if the user wrote it.
const clang::Stmt* unwrapped(const clang::Stmt& statement) {
  if (const auto* hinted = dyn_cast<clang::AttributedStmt>(&statement)) return hinted->getSubStmt();
  if (const auto* property = dyn_cast<clang::PseudoObjectExpr>(&statement))
    return property->getSyntacticForm();
  if (const auto* opaque = dyn_cast<clang::OpaqueValueExpr>(&statement)) return opaque->getSourceExpr();
  if (const auto* list = dyn_cast<clang::InitListExpr>(&statement)) return list->getSyntacticForm();
  if (const auto* copy = dyn_cast<clang::CXXConstructExpr>(&statement))
    return copy->getNumArgs() > 0 && copy->getParenOrBraceRange().isInvalid() ? copy->getArg(0) : nullptr;
  if (const auto* cast = dyn_cast<clang::ImplicitCastExpr>(&statement)) return cast->getSubExpr();
  const auto* expression = dyn_cast<clang::Expr>(&statement);
  return expression && expression->IgnoreImplicit() != expression ? expression->IgnoreImplicit() : nullptr;
}

bool takesValue(const clang::Stmt& statement) {
  const auto* cast = dyn_cast<clang::ImplicitCastExpr>(&statement);
  if (!cast) return isa<clang::CXXConstructExpr>(statement);
  return cast->getCastKind() == clang::CK_LValueToRValue ||
         (cast->getCastKind() == clang::CK_NoOp && cast->getType().isConstQualified());
}

bool loadsValue(const clang::Stmt& statement) {
  const auto* cast = dyn_cast<clang::ImplicitCastExpr>(&statement);
  return cast && cast->getCastKind() == clang::CK_LValueToRValue;
}

Syntax kindOf(const clang::Stmt& statement) {
  using namespace clang;
  if (isa<CompoundStmt>(statement)) return Syntax::Block;
  if (isa<WhileStmt, DoStmt, CXXForRangeStmt>(statement)) return Syntax::Loop;
  if (isa<IntegerLiteral, FloatingLiteral>(statement)) return Syntax::Literal;
  if (isa<ArraySubscriptExpr>(statement)) return Syntax::Subscript;
  if (isa<ConditionalOperator>(statement)) return Syntax::Conditional;
  if (isa<CXXConstructExpr, CXXUnresolvedConstructExpr, InitListExpr, ParenListExpr>(statement))
    return Syntax::Construct;
  if (isa<UnaryExprOrTypeTraitExpr>(statement)) return Syntax::Size;
  if (isa<LambdaExpr>(statement)) return Syntax::Lambda;
  if (isa<AsmStmt>(statement)) return Syntax::Assembly;
  if (isa<ExplicitCastExpr>(statement)) return Syntax::Cast;
  return isa<ParenExpr>(statement) ? Syntax::Parentheses : Syntax::Other;
}

llvm::StringRef jumpOf(const clang::Stmt& statement) {
  if (isa<clang::ReturnStmt>(statement)) return "return";
  if (isa<clang::BreakStmt>(statement)) return "break";
  if (isa<clang::ContinueStmt>(statement)) return "continue";
  return isa<clang::GotoStmt>(statement) ? "goto" : "";
}

TypeKind kindOf(clang::QualType type) {
  if (type->isReferenceType()) return TypeKind::Reference;
  if (type->isPointerType() || type->isArrayType()) return TypeKind::Pointer;
  if (type->isRealFloatingType()) return TypeKind::Real;
  if (type->isSignedIntegerType()) return TypeKind::Signed;
  return type->isUnsignedIntegerType() ? TypeKind::Unsigned : TypeKind::Other;
}

/// One key for all declarations and instantiations of a thing.
const clang::Decl* keyOf(const clang::Decl* declaration) {
  if (const clang::FunctionDecl* function = declaration->getAsFunction()) {
    const clang::FunctionDecl* pattern = function->getTemplateInstantiationPattern();
    declaration = pattern ? pattern : function;
  }
  return declaration->getCanonicalDecl();
}

class TreeBuilder {
public:
  TreeBuilder(ParsedUnit& unit, SyntaxTree& tree)
      : unit_(unit), context_(unit.context()), sources_(context_.getSourceManager()), tree_(tree) {}

  void build() {
    addFiles();
    const std::vector<IncludeLine> includes = readDirectives(tree_);
    addGlobals(unit_.topLevelDeclarations());
    const std::vector<const clang::FunctionDecl*> functions = userFunctionsOf(unit_);
    for (const clang::FunctionDecl* function : functions)
      if (!function->isTemplateInstantiation()) addFunction(*function);
    linkReferences();
    markRepeatedArguments();
    tree_.indexLines();

    ParsedNames names = parsedNamesOf(unit_);
    isInstance_ = true;
    addUsesWithoutNodes(names);
    for (const clang::FunctionDecl* function : functions) {
      if (!function->isTemplateInstantiation()) continue;
      names.places.push_back(function->getPointOfInstantiation());
      addFunction(*function);
    }
    linkReferences();
    addDefinitions(names.definitions);
    llvm::DenseSet<const char*> parsed;
    for (const clang::SourceLocation place : names.places)
      if (const auto [file, offset] = spellingOf(place); file) parsed.insert(file->text.data() + offset);
    addUnparsedUses(tree_, parsed, includes);
  }

private:
  /// An instantiation's names count as uses only of its own variables.
  void linkReferences() {
    for (const auto& [use, key] : std::exchange(references_, {})) {
      SyntaxNode* local = isInstance_ ? instanceVariables_.lookup(key) : nullptr;
      SyntaxNode* declaration = local ? local : declarations_.lookup(key);
      if (!declaration) continue;
      use->declaration = declaration;
      if (local || !isInstance_) declaration->uses.push_back(use);
    }
  }

  void markRepeatedArguments() {
    std::map<std::tuple<const SyntaxFile*, size_t, size_t, Syntax>, SyntaxNode*> first;
    for (SyntaxNode& node : tree_.nodes) {
      if (!node.isWritten) continue;
      const auto [known, isNew] = first.try_emplace({node.file, node.begin, node.end, node.kind}, &node);
      if (!isNew && known->second != node.parent) known->second->isRepeated = node.isRepeated = true;
    }
  }

  void addUsesWithoutNodes(const ParsedNames& names) {
    const auto addUse = [&](const clang::Decl* named, clang::SourceLocation location) {
      SyntaxNode* declaration = declarations_.lookup(keyOf(named));
      if (!declaration) return;
      SyntaxNode& use = addNode(nullptr);
      place(use, location, location);
      use.kind = Syntax::Unparsed;
      use.name = declaration->name;
      use.isAnchorWritten = false;
      use.isRead = declaration->isConstant;
      use.parent = &addNode(nullptr);
      use.declaration = declaration;
      declaration->uses.push_back(&use);
    };
    for (const clang::DeclRefExpr* reference : names.references)
      if (!referencesWithNodes_.contains(reference)) addUse(reference->getDecl(), reference->getLocation());
    for (const clang::VarDecl* variable : names.redeclarations)
      addUse(variable, variable->getLocation());
  }

  void addDefinitions(llvm::ArrayRef<const clang::NamedDecl*> declarations) {
    for (const clang::NamedDecl* declaration : declarations) {
      SyntaxNode stretch;
      place(stretch, declaration->getSourceRange(), declaration->getLocation());
      if (stretch.file)
        tree_.definitions[declaration->getName()].push_back(
            {stretch.file, stretch.anchor, stretch.file->tokensIn(stretch.begin, stretch.end).vec()});
    }
    tree_.definitions["__CUDA_ARCH__"].push_back({.isMacro = true});
    for (const llvm::StringRef macro :
         llvm::make_first_range(unit_.compiler().getPreprocessorOpts().Macros)) {
      const llvm::StringRef name = macro.take_until([](char each) { return each == '=' || each == '('; });
      tree_.definitions[name].push_back(
          {.isMacro = true, .takesArguments = macro.substr(name.size()).starts_with("(")});
    }
  }

  SyntaxNode& addNode(SyntaxNode* parent) {
    SyntaxNode& node = (isInstance_ ? tree_.sideNodes : tree_.nodes).emplace_back();
    node.parent = parent;
    if (parent) parent->children.push_back(&node);
    return node;
  }

  void addFiles() {
    const auto addFile = [&](const std::string& path, llvm::StringRef text) -> SyntaxFile& {
      SyntaxFile& file = tree_.files.emplace_back(path, text);
      file.tree = &tree_;
      filesByPath_[path] = &file;
      return file;
    };
    const clang::FileID main = sources_.getMainFileID();
    addFile(pathOf(main), sources_.getBufferData(main)).isMain = true;
    for (const std::string& name : unit_.openedNames()) {
      const std::string path = unit_.pathOf(name);
      if (!unit_.isUserFile(name) || filesByPath_.contains(path)) continue;
      if (const clang::OptionalFileEntryRef entry = sources_.getFileManager().getOptionalFileRef(name))
        if (const auto buffer = context_.getSourceManager().getMemoryBufferForFileOrNone(*entry))
          addFile(path, buffer->getBuffer());
    }
  }

  std::string pathOf(clang::FileID id) const {
    return unit_.positionOf(sources_.getLocForStartOfFile(id)).file;
  }

  /// Null unless it is the user's.
  const SyntaxFile* fileOf(clang::FileID id) {
    const auto [known, isNew] = files_.try_emplace(id);
    if (isNew) known->second = filesByPath_.lookup(pathOf(id));
    return known->second;
  }

  std::pair<const SyntaxFile*, size_t> spellingOf(clang::SourceLocation location) {
    if (location.isInvalid()) return {};
    const auto [id, offset] = sources_.getDecomposedSpellingLoc(location);
    return {fileOf(id), offset};
  }

  clang::CharSourceRange charactersOf(clang::SourceRange tokens) const {
    return clang::Lexer::makeFileCharRange(clang::CharSourceRange::getTokenRange(tokens), sources_,
                                           context_.getLangOpts());
  }

  void place(SyntaxNode& node, clang::SourceRange tokens, clang::SourceLocation anchor) {
    if (tokens.isInvalid() || anchor.isInvalid()) return;
    clang::CharSourceRange characters = charactersOf(tokens);
    const bool isExact = characters.isValid();
    if (!isExact) characters = charactersOf(sources_.getExpansionRange(tokens).getAsRange());
    if (characters.isInvalid() || !unit_.isUserCode(characters.getBegin())) return;
    node.file = fileOf(sources_.getFileID(characters.getBegin()));
    if (!node.file) return;
    node.begin = sources_.getFileOffset(characters.getBegin());
    node.end = sources_.getFileOffset(characters.getEnd());
    node.isWritten = isExact;
    node.anchor = sources_.getFileOffset(sources_.getFileLoc(anchor));
    node.isAnchorWritten = sources_.getSpellingLoc(anchor) == sources_.getFileLoc(anchor);
  }

  void setType(SyntaxNode& node, clang::QualType type) const {
    if (type.isNull()) return;
    node.typeKind = kindOf(type);
    if (type->isDependentType()) return;
    if (type->isRecordType()) node.bytes = byteSizeOf(type, context_);
    if (!type->isArithmeticType()) return;
    node.type = type.getUnqualifiedType().getAsString(context_.getPrintingPolicy());
    node.bytes = byteSizeOf(type, context_);
  }

  void addGlobals(llvm::ArrayRef<clang::Decl*> declarations) {
    for (const clang::Decl* declaration : declarations) {
      if (!unit_.isUserCode(declaration->getLocation())) continue;
      if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) addVariable(*variable, nullptr);
      if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
        addGlobals(llvm::to_vector(llvm::cast<clang::DeclContext>(declaration)->decls()));
    }
  }

  SyntaxNode& addDeclaration(Syntax kind, const clang::NamedDecl& declaration, SyntaxNode* parent) {
    SyntaxNode& node = addNode(parent);
    node.kind = kind;
    node.name = declaration.getNameAsString();
    node.isTemplate = declaration.isTemplated();
    place(node, declaration.getSourceRange(), declaration.getLocation());
    if (!isInstance_) {
      declarations_[keyOf(&declaration)] = patterns_[declaration.getLocation()] = &node;
      return node;
    }
    if (kind == Syntax::Variable) instanceVariables_[keyOf(&declaration)] = &node;
    SyntaxNode* pattern = kind == Syntax::Variable ? patterns_.lookup(declaration.getLocation())
                                                   : declarations_.lookup(keyOf(&declaration));
    if (pattern) pattern->instances.push_back(&node);
    return node;
  }

  void addFunction(const clang::FunctionDecl& function) {
    SyntaxNode& node = addDeclaration(Syntax::Function, function, nullptr);
    node.isKernel = function.hasAttr<clang::CUDAGlobalAttr>();
    for (const clang::ParmVarDecl* parameter : function.parameters())
      addVariable(*parameter, &node);
    add(function.getBody(), node);
  }

  void addVariable(const clang::VarDecl& variable, SyntaxNode* parent) {
    SyntaxNode& node = addDeclaration(Syntax::Variable, variable, parent);
    setType(node, variable.getType());
    node.isConstant = variable.getType().isConstQualified() && !variable.getType()->isArrayType();
    node.isShared = variable.hasAttr<clang::CUDASharedAttr>();
    // In a template it may pose as a `__device__` variable.
    if (SyntaxNode* pattern = patterns_.lookup(variable.getLocation())) pattern->isShared |= node.isShared;
    node.isStatic = node.isShared || !variable.hasLocalStorage();
    add(isa<clang::ParmVarDecl>(variable) ? nullptr : variable.getInit(), node);
    if (!variable.getTypeSourceInfo()) return;
    clang::TypeLoc type = variable.getTypeSourceInfo()->getTypeLoc();
    while (const auto array = type.getUnqualifiedLoc().getAs<clang::ArrayTypeLoc>()) {
      add(array.getSizeExpr(), node);
      type = array.getElementLoc();
    }
  }

  void add(const clang::Stmt* statement, SyntaxNode& parent) {
    SyntaxNode& node = addNode(&parent);
    while (const clang::Stmt* inner = statement ? unwrapped(*statement) : nullptr) {
      node.isRead |= takesValue(*statement);
      node.isCopied |= loadsValue(*statement);
      if (const auto* conversion = dyn_cast<clang::CXXConstructExpr>(statement)) {
        node.isCopied = calleeOf(conversion->getConstructor()) == Callee::Standard;
        node.isConverted = !node.isCopied;
      }
      statement = inner;
    }
    if (!statement || isa<clang::CXXDefaultArgExpr>(statement)) return;
    const auto* expression = dyn_cast<clang::Expr>(statement);
    place(node, statement->getSourceRange(),
          expression ? expression->getExprLoc() : statement->getBeginLoc());
    if (expression) describeValue(node, *expression);
    if (expression ? fillExpression(node, *expression) : fillStatement(node, *statement)) return;
    if (node.is(Syntax::Absent)) node.kind = kindOf(*statement);
    for (const clang::Stmt* child : statement->children())
      add(child, node);
  }

  void describeValue(SyntaxNode& node, const clang::Expr& expression) const {
    setType(node, expression.getType());
    node.isCopied |= expression.isPRValue() && !expression.isTypeDependent();
    clang::Expr::EvalResult result;
    if (node.isInteger() && !expression.isValueDependent() && expression.EvaluateAsInt(result, context_))
      node.value = result.Val.getInt().tryExtValue();
  }

  void fill(SyntaxNode& node, Syntax kind, std::initializer_list<const clang::Stmt*> children) {
    node.kind = kind;
    for (const clang::Stmt* child : children)
      add(child, node);
  }

  /// These return whether they have added the children.
  bool fillStatement(SyntaxNode& node, const clang::Stmt& statement) {
    if (const auto* choice = dyn_cast<clang::IfStmt>(&statement);
        choice && !choice->getInit() && !choice->getConditionVariable()) {
      fill(node, Syntax::If, {choice->getCond(), choice->getThen(), choice->getElse()});
    } else if (const auto* loop = dyn_cast<clang::ForStmt>(&statement)) {
      fill(node, Syntax::For, {loop->getInit(), loop->getCond(), loop->getInc(), loop->getBody()});
    } else if (const auto* group = dyn_cast<clang::DeclStmt>(&statement)) {
      node.kind = Syntax::Declaration;
      for (const clang::Decl* declaration : group->decls())
        if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) addVariable(*variable, &node);
    } else {
      node.name = jumpOf(statement);
      if (!node.name.empty()) node.kind = Syntax::Jump;
      if (isa<clang::DoStmt>(statement)) node.name = "do";
      return false;
    }
    return true;
  }

  bool fillExpression(SyntaxNode& node, const clang::Expr& expression) {
    if (const auto* call = dyn_cast<clang::CallExpr>(&expression)) {
      fillCall(node, *call);
    } else if (const auto* member = dyn_cast<clang::MemberExpr>(&expression)) {
      fillMember(node, *member->getBase(), member->getMemberDecl()->getNameAsString());
    } else if (const auto* property = dyn_cast<clang::MSPropertyRefExpr>(&expression)) {
      fillMember(node, *property->getBaseExpr(), property->getPropertyDecl()->getNameAsString());
      setType(node, property->getPropertyDecl()->getType());
    } else if (const auto* binary = dyn_cast<clang::BinaryOperator>(&expression)) {
      node.name = binary->getOpcodeStr();
      fill(node, Syntax::Binary, {binary->getLHS(), binary->getRHS()});
    } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(&expression)) {
      node.name = clang::UnaryOperator::getOpcodeStr(unary->getOpcode());
      fill(node, Syntax::Unary, {unary->getSubExpr()});
    } else if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(&expression)) {
      node.callee = calleeOf(construction->getConstructor());
      references_.emplace_back(&node, keyOf(construction->getConstructor()));
      return false;
    } else if (refer(node, expression)) {
      node.kind = Syntax::Name;
    } else {
      return false;
    }
    return true;
  }

  bool refer(SyntaxNode& node, const clang::Expr& name) {
    if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&name)) {
      node.name = reference->getDecl()->getNameAsString();
      references_.emplace_back(&node, keyOf(reference->getDecl()));
      referencesWithNodes_.insert(reference);
    } else if (const auto* overloads = dyn_cast<clang::UnresolvedLookupExpr>(&name)) {
      node.name = overloads->getName().getAsString();
      for (const clang::NamedDecl* candidate : overloads->decls())
        references_.emplace_back(&node, keyOf(candidate));
    }
    return !node.name.empty();
  }

  void fillMember(SyntaxNode& node, const clang::Expr& base, const std::string& member) {
    const auto* opaque = dyn_cast<clang::OpaqueValueExpr>(&base);
    const clang::Expr* object = opaque && opaque->getSourceExpr() ? opaque->getSourceExpr() : &base;
    const auto* reference = dyn_cast<clang::DeclRefExpr>(object->IgnoreParenImpCasts());
    const std::string owner = reference ? reference->getDecl()->getNameAsString() : "";
    if (llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, owner) && member.size() == 1 &&
        !unit_.isUserCode(reference->getDecl()->getLocation())) {
      node.kind = Syntax::Builtin;
      node.name = owner + "." + member;
    } else {
      node.name = member;
      fill(node, Syntax::Member, {&base});
    }
  }

  Callee calleeOf(const clang::FunctionDecl* function) const {
    if (!function) return Callee::Unknown;
    const auto* method = dyn_cast<clang::CXXMethodDecl>(function);
    if (method && method->isVirtual()) return Callee::Unknown;
    if (method && method->isTrivial()) return Callee::Standard;
    if (method && method->getParent()->isLambda()) return Callee::Lambda;
    if (function->getBuiltinID() == 0 && unit_.isUserCode(function->getLocation())) return Callee::User;
    const clang::DeclContext* space = function->getDeclContext()->getEnclosingNamespaceContext();
    return space->isTranslationUnit() || space->isStdNamespace() ? Callee::Standard : Callee::Library;
  }

  void fillCall(SyntaxNode& node, const clang::CallExpr& call) {
    const auto* launch = dyn_cast<clang::CUDAKernelCallExpr>(&call);
    node.kind = launch ? Syntax::Launch : Syntax::Call;
    const bool isNamed = refer(node, *call.getCallee()->IgnoreParenImpCasts());
    const clang::FunctionDecl* function = call.getDirectCallee();
    node.callee = calleeOf(function);
    node.callsMethod = isa_and_nonnull<clang::CXXMethodDecl>(function);
    if (function && !isNamed) references_.emplace_back(&node, keyOf(function));
    if (const auto* overloads =
            dyn_cast<clang::UnresolvedLookupExpr>(call.getCallee()->IgnoreParenImpCasts()))
      for (const clang::NamedDecl* candidate : overloads->decls()) {
        const Callee each = calleeOf(candidate->getUnderlyingDecl()->getAsFunction());
        if (node.callee == Callee::Unknown || each == Callee::User) node.callee = each;
      }
    if (launch) add(launch->getConfig(), node);
    for (const clang::Expr* argument : call.arguments())
      add(argument, node);
    if (!isNamed) add(call.getCallee(), node);
  }

  ParsedUnit& unit_;
  clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  SyntaxTree& tree_;
  llvm::DenseMap<clang::FileID, const SyntaxFile*> files_;
  llvm::DenseMap<const clang::Decl*, SyntaxNode*> declarations_;
  std::vector<std::pair<SyntaxNode*, const clang::Decl*>> references_;
  llvm::DenseSet<const clang::DeclRefExpr*> referencesWithNodes_;
  llvm::StringMap<const SyntaxFile*> filesByPath_;
  /// New nodes go beside the tree.
  bool isInstance_ = false;
  llvm::DenseMap<clang::SourceLocation, SyntaxNode*> patterns_;
  llvm::DenseMap<const clang::Decl*, SyntaxNode*> instanceVariables_;
};

} // namespace

std::function<const SyntaxTree&()> lazySyntaxOf(ParsedUnit& unit) {
  return [&unit, tree = std::make_shared<std::optional<SyntaxTree>>()]() -> const SyntaxTree& {
    if (!*tree) TreeBuilder(unit, tree->emplace()).build();
    return **tree;
  };
}

} // namespace cudalint
