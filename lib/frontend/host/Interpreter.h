// Follows host code symbolically from one entry point, down every path at once, and records what it does with
// the GPU. The methods are spread over one file per kind of construct.
#pragma once

#include "frontend/host/CallGraph.h"
#include "frontend/host/Store.h"

#include <clang/AST/StmtCXX.h>

#include <set>

namespace cudalint {

/// What all entry points of a unit share.
struct HostProgram {
  ParsedUnit& unit;
  CallGraph graph;
  /// By canonical declaration.
  std::map<const clang::Decl*, unsigned> kernelIndices;
  HostModel model;
  std::set<std::pair<const clang::CallExpr*, unsigned>> reachedLaunches;

  /// The kernels that cudaFuncSetAttribute was seen to name, on any path; and whether it named an unknown
  /// one.
  std::set<unsigned> attributedKernels;
  bool attributesUnknownKernel = false;

  bool hasReached(const clang::CallExpr* launch) const;
};

enum class EntryMode : uint8_t {
  /// The function has no caller in the file.
  Root,
  /// It holds a launch that no root led to.
  Unreached,
  /// Only to see what its parameters' types allow.
  ByTypes,
};

class Interpreter {
public:
  Interpreter(HostProgram& program, EntryMode mode);

  void run(const clang::FunctionDecl& entry);

private:
  using Arguments = llvm::ArrayRef<Value>;

  struct Frame {
    const clang::FunctionDecl* function = nullptr;
    Position callSite;
    std::map<const clang::Decl*, Value> variables;
    Value self;
    /// The variables in scope whose destructors use the GPU.
    std::vector<const clang::VarDecl*> guards;
    std::vector<std::pair<State, Value>> returns;
    /// For each enclosing loop or switch, and each enclosing loop.
    std::vector<std::vector<State>> breaks;
    std::vector<std::vector<State>> continues;
  };

  struct LoopParts {
    const clang::Stmt* whole = nullptr;
    const clang::Expr* condition = nullptr;
    const clang::Expr* increment = nullptr;
    const clang::Stmt* variable = nullptr;
    const clang::Stmt* body = nullptr;
    bool testsLast = false;
  };

  /// `for (i = start; i < limit; i += step)`
  struct Counter {
    const clang::Expr* variable = nullptr;
    Term start;
    Term step;
    Term tripCount;
  };

  // Statements.cpp
  void execute(const clang::Stmt* statement);
  void declare(const clang::VarDecl& variable);
  void destroyGuards(size_t kept);
  void executeSwitch(const clang::SwitchStmt& statement);
  Value branch(const Term& condition, llvm::function_ref<Value()> ifTrue,
               llvm::function_ref<Value()> ifFalse);
  void join(std::vector<State> others);

  // Loops.cpp
  void executeLoop(const LoopParts& loop);
  std::optional<Counter> counterOf(const LoopParts& loop);
  /// Returns whether the condition was a constant.
  bool runTurn(const LoopParts& loop, bool skipsTest);
  void summarizeRemainingTurns(const LoopParts& loop, const std::optional<Counter>& counter,
                               const State& entry, bool usesGpu);

  // Expressions.cpp
  Value evaluate(const clang::Expr* expression);
  Value evaluateLiteral(const clang::Expr& expression);
  Value evaluateWrapper(const clang::Expr& expression);
  Value evaluateBroken(const clang::Expr& expression);
  Value addressOf(const clang::ValueDecl& declaration);
  Value addressOfGlobal(const clang::VarDecl& variable);
  Value evaluateMember(const clang::MemberExpr& member);
  Value evaluateCast(const clang::CastExpr& cast);
  Term test(const clang::Expr* condition);
  Value read(const Value& address, const clang::Expr& place);
  void write(const Value& address, const Value& value, const clang::Expr& place);
  Value unknown(const clang::Expr& expression);

  // Operators.cpp
  Value evaluateUnary(const clang::UnaryOperator& operation);
  Value evaluateBinary(const clang::BinaryOperator& operation);
  Value combine(clang::BinaryOperatorKind kind, const Value& left, clang::QualType leftType,
                const Value& right, clang::QualType rightType);
  Value convert(const Value& value, clang::QualType from, clang::QualType to);
  Term truthOf(const Value& value);

  // Objects.cpp
  Value newVariable(const std::string& name, clang::QualType type, const Position& position = {});
  Value temporaryHolding(const Value& value, clang::QualType type);
  Value allocate(BufferKind kind, const Value& bytes, const clang::Expr& site);
  void initialize(const Value& address, clang::QualType type, const clang::Expr* initializer);
  void initializeFromList(const Value& address, clang::QualType type, const clang::InitListExpr& list);
  void construct(const Value& address, const clang::CXXConstructExpr& construction);
  void runInitializers(const clang::CXXConstructorDecl& constructor);
  Value evaluateLambda(const clang::LambdaExpr& lambda);
  Value evaluateNew(const clang::CXXNewExpr& allocation);
  Value zeroOf(clang::QualType type);
  Value labelled(Value value, const std::string& name);

  // Calls.cpp
  Value evaluateCall(const clang::CallExpr& call);
  Value dispatch(const clang::FunctionDecl& function, const clang::Expr& site, const Value& self,
                 Arguments arguments);
  bool shouldFollow(const clang::FunctionDecl& function) const;
  Value invoke(const clang::FunctionDecl& definition, const Position& site, const Value& self,
               Arguments arguments);
  Value callOpaque(const clang::FunctionDecl* function, const clang::Expr& site, const Value& self,
                   Arguments arguments);
  void escape(const Value& value, clang::QualType type, const clang::Expr& site, SymbolOrigin origin);

  // Library.cpp
  std::optional<Value> callLibrary(const clang::FunctionDecl& function, const clang::CallExpr& call,
                                   Arguments arguments);
  std::optional<Value> callMath(llvm::StringRef name, const clang::CallExpr& call, Arguments arguments);
  void constructVector(const Value& self, const clang::CXXConstructExpr& construction, Arguments arguments);
  Value callVector(const clang::FunctionDecl& method, const clang::Expr& site, const Value& self,
                   Arguments arguments);
  void resizeVector(const Value& self, clang::QualType type, const Value& size, const clang::Expr& site);

  // Containers.cpp
  std::optional<Value> callPointerLike(const clang::CXXMethodDecl& method, const clang::Expr& site,
                                       const Value& self, Arguments arguments);
  std::optional<Value> callAlgorithm(llvm::StringRef name, const clang::CallExpr& call, Arguments arguments);

  // Runtime.cpp
  Value callRuntime(const clang::FunctionDecl& function, const clang::CallExpr& call, Arguments arguments);
  bool allocateOnRequest(llvm::StringRef name, const clang::CallExpr& call, Arguments arguments);
  bool transfer(llvm::StringRef name, const clang::CallExpr& call, Arguments arguments);
  bool queryDevice(llvm::StringRef name, const clang::CallExpr& call, Arguments arguments);
  HostEvent& record(EventKind kind, const clang::Expr& site);
  void recordHostAccess(EventKind kind, const Value& address, const clang::Expr& site,
                        llvm::StringRef function = {});
  bool synchronize(llvm::StringRef name, const clang::CallExpr& call, Arguments arguments);
  uint64_t streamOf(const Value& stream);

  // Launches.cpp
  struct LaunchShape {
    Value grid;
    Value block;
    Value sharedBytes;
    Value stream;
  };
  Value evaluateLaunch(const clang::CUDAKernelCallExpr& call);
  void launchThroughApi(llvm::StringRef name, const clang::CallExpr& call, Arguments arguments);
  void launch(const Value& kernel, const LaunchShape& shape, const clang::CallExpr& site,
              llvm::function_ref<Value(const clang::ParmVarDecl&)> argumentFor);
  void addArgument(Launch& launch, unsigned parameter, unsigned offset, const Value& value);

  bool isRunning() const { return state_.isLive && steps_ < stepLimit_; }
  Frame& frame() { return frames_.back(); }
  std::vector<Position> callers() const;

  HostProgram& program_;
  ParsedUnit& unit_;
  clang::ASTContext& context_;
  EntryMode mode_;
  Store store_;
  State state_;
  std::deque<Frame> frames_;
  std::map<const clang::Decl*, Value> globals_;
  /// Code that is not followed gives the same result for the same arguments.
  std::map<uint64_t, Value> opaqueResults_;
  std::map<const clang::Decl*, Term> sharedBytesAllowed_;
  HostTrace trace_;
  std::vector<LoopTurn> turns_;
  /// The last host access recorded for each object since the last call of the runtime.
  std::map<ObjectId, std::tuple<EventKind, size_t, bool>> lastHostAccess_;
  /// Where in the trace each CUDA event was recorded.
  std::map<ObjectId, size_t> eventMarks_;
  unsigned loops_ = 0;
  unsigned gpuEvents_ = 0;
  /// In a turn that stands for all others, variables have lost their values.
  bool recordsOnlyNewLaunches_ = false;
  bool startsAtMain_ = false;
  unsigned steps_ = 0;
  unsigned stepLimit_;
};

} // namespace cudalint
