#include "frontend/host/models/ApiModels.h"

#include "frontend/host/Layout.h"
#include "frontend/index/UserFunctions.h"

#include <clang/AST/Attr.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using llvm::dyn_cast;

llvm::StringRef nameOf(const clang::NamedDecl* declaration) {
  return declaration && declaration->getIdentifier() ? declaration->getName() : "";
}

/// Library classes whose insides say nothing about sizes, or are made of paths not worth following.
bool isOpaqueClass(llvm::StringRef name) {
  return name.contains("string") || name.contains("stream") || name.ends_with("_ptr") || name == "duration";
}

/// Status codes of CUDA's libraries, whose zero means success.
bool isStatus(clang::QualType type) {
  if (!type->isEnumeralType()) return false;
  const std::string name = type.getUnqualifiedType().getAsString();
  return llvm::any_of(std::array{"status", "result", "error"},
                      [&](const char* word) { return llvm::StringRef(name).contains_insensitive(word); });
}

/// Unlike other libraries in C, it knows nothing of the GPU.
bool isOfCStandardLibrary(const clang::FunctionDecl& function, const LinkedUnits& units) {
  const clang::FunctionDecl& first = *function.getFirstDecl();
  return function.isExternC() && !units.isUserCode(first) &&
         llvm::is_contained({"stdio.h", "stdlib.h", "string.h", "time.h", "unistd.h", "mathcalls.h"},
                            llvm::sys::path::filename(units.positionOf(first).file));
}

/// What a library is handed to call, it may call.
bool isHandedCode(const HostCall& call) {
  return llvm::any_of(call.operands, [](const clang::Expr* operand) {
    const clang::CXXRecordDecl* record = operand->getType()->getAsCXXRecordDecl();
    return operand->getType()->isFunctionPointerType() || operand->getType()->isFunctionType() ||
           (record && (record->isLambda() || nameOf(record) == "function"));
  });
}

BufferKind kindOfGlobal(const clang::VarDecl& variable) {
  for (const auto* annotation : variable.specific_attrs<clang::AnnotateAttr>())
    if (annotation->getAnnotation() == "cudalint_managed") return BufferKind::Managed;
  const auto* constant = variable.getAttr<clang::CUDAConstantAttr>();
  const bool isOnDevice = variable.hasAttr<clang::CUDADeviceAttr>() || (constant && !constant->isImplicit());
  return isOnDevice ? BufferKind::Device : BufferKind::Host;
}

} // namespace

ApiModels::ApiModels(HostMachine& machine, HostProgram& program, EntryMode mode, const TensorUsages& expected)
    : machine_(machine), program_(program), events_(machine), contents_(machine, program),
      launches_(machine, program, mode, events_, contents_), inputs_(machine),
      tensors_(machine, expected, tensorUsages_), products_(machine, program.model) {}

HostTrace ApiModels::finish(const clang::FunctionDecl& entry) {
  HostTrace trace = events_.finish(entry);
  products_.finish(trace);
  return trace;
}

llvm::SmallVector<const ApiTable*> ApiModels::tablesFor(const clang::FunctionDecl& function) const {
  if (isRuntimeFunction(function, machine_.units))
    return {&cudaLaunchFunctions(), &cudaMemoryFunctions(), &cudaTransferFunctions(), &cudaStreamFunctions(),
            &cudaDeviceFunctions()};
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  if (method && isVector(method->getParent())) return {&vectorMethods()};
  if (const ApiTable* table = torchTableFor(function)) return {table};
  if (machine_.units.isUserCode(*function.getFirstDecl())) return {};
  if (!method) return {&standardFunctions()};
  const llvm::StringRef owner = nameOf(method->getParent());
  if (owner == "unique_ptr" || owner == "__normal_iterator") return {&pointerMethods()};
  if (owner == "basic_string") return {&stringMethods()};
  return {};
}

/// "Not ready" is no failure, so a strict model cannot take its status for success.
bool ApiModels::isPoll(const clang::FunctionDecl* function) const {
  return program_.model.isStrict && nameOf(function).ends_with("Query");
}

std::optional<Value> ApiModels::call(const HostCall& call) {
  if (encodeTensorMap(machine_, call)) return machine_.arithmetic.zeroOf(call.site.getType());
  const llvm::SmallVector<const ApiTable*> tables = tablesFor(*call.function);
  if (tables.empty() || isPoll(call.function)) return std::nullopt;
  const std::string spelled =
      llvm::isa<clang::CXXConstructorDecl>(call.function) ? "constructor" : call.function->getNameAsString();
  llvm::StringRef name = spelled;
  name.consume_front("__builtin_");
  for (const ApiTable* table : tables)
    if (ApiResult result = table->apply(context(), {call, name})) return result;
  return std::nullopt;
}

void ApiModels::launch(const KernelCall& call) {
  launches_.launch(call, [&](const clang::ParmVarDecl& parameter) {
    const unsigned index = parameter.getFunctionScopeIndex();
    return index < call.arguments.size() ? call.arguments[index] : Value{};
  });
}

void ApiModels::onRead(const Value& address, const clang::Expr& place) {
  // A volatile read is meant to see what the GPU is still writing.
  if (!place.getType().isVolatileQualified()) events_.recordAccess(EventKind::HostRead, address, place);
}

void ApiModels::onWrite(const Value& address, const Value& value, const clang::Expr& place) {
  events_.recordAccess(EventKind::HostWrite, address, place);
  contents_.storeFromHost(address, value, place.getType());
}

void ApiModels::onEscape(const Value& pointer, clang::QualType pointee, const clang::Expr& site) {
  const clang::CXXRecordDecl* record = pointee.isNull() ? nullptr : pointee->getAsCXXRecordDecl();
  if (isVector(record)) onEscape(machine_.memory.loadPointer(pointer), {}, site);
  events_.recordAccess(EventKind::Escape, pointer, site);
  // An unknown string or stream is no buffer under another name.
  const bool isData = pointee.isNull() || (!pointee.isConstQualified() && !record);
  if (isData || !machine_.memory.objectAt(pointer).isUnidentified()) contents_.overwrite(pointer);
}

std::optional<Value> ApiModels::onUnfollowedCall(const HostCall& call) {
  const clang::FunctionDecl* function = call.function;
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(function);
  if (!function && encodeTensorMap(machine_, call)) return machine_.arithmetic.zeroOf(call.site.getType());
  inputs_.noteUnfollowedCall();
  if (program_.model.isStrict && !nameOf(function).starts_with("cudaFunc") &&
      !nameOf(function).contains("Occupancy"))
    for (const Value& argument : call.arguments)
      for (const FunctionChoice& choice : argument.functions)
        if (const std::optional<unsigned> kernel = program_.indexOf(*choice.function))
          program_.escapedKernels.insert(*kernel);
  const bool isPlainLibrary = function && (function->getBuiltinID() != 0 || function->isInStdNamespace() ||
                                           (method && method->getParent()->isInStdNamespace()));
  const bool runsCode = isHandedCode(call);
  if (runsCode || (method && nameOf(method->getParent()) == "function")) {
    contents_.afterUnknownCall(true);
  } else if (!isPlainLibrary) {
    const bool isLibraryInC =
        function && function->isExternC() && !isRuntimeFunction(*function, machine_.units) &&
        !machine_.units.isUserCode(*function->getFirstDecl()) && !nameOf(function).starts_with("cu");
    contents_.afterUnknownCall(!isLibraryInC);
  }
  if (function && isRuntimeFunction(*function, machine_.units) &&
      unfollowedCudaFunctions().apply(context(), {call, function->getName()}))
    return isStatus(call.site.getType()) ? std::optional(succeed(context(), {call})) : std::nullopt;
  if (runsCode || !(isPlainLibrary || (function && isOfCStandardLibrary(*function, machine_.units))))
    events_.recordUnseen(EventKind::UnknownCall);
  if (!isStatus(call.site.getType()) || !call.site.isPRValue()) return std::nullopt;
  if (program_.model.isStrict &&
      (!function || machine_.units.isUserCode(*function->getFirstDecl()) || isPoll(function)))
    return std::nullopt;
  return machine_.arithmetic.zeroOf(call.site.getType());
}

SymbolOrigin ApiModels::originOfOutputs(const clang::FunctionDecl* function) const {
  const bool readsInput = function && (function->getOverloadedOperator() == clang::OO_GreaterGreater ||
                                       nameOf(function).ends_with("scanf"));
  return readsInput ? SymbolOrigin::Input : SymbolOrigin::Opaque;
}

void ApiModels::describe(const clang::VarDecl& variable, Object& object) const {
  object.buffer.kind = kindOfGlobal(variable);
  // A function for both sides may read device variables under __CUDA_ARCH__, which this parse defines.
  object.isHeap = object.buffer.kind == BufferKind::Managed;
  object.isExposed = object.buffer.kind != BufferKind::Host && program_.graph.takesSymbolAddresses();
}

bool ApiModels::isFixed(const clang::VarDecl& variable) const {
  return variable.getType().isConstant(machine_.context) ||
         (kindOfGlobal(variable) == BufferKind::Host && machine_.units.isUserCode(variable) &&
          !program_.globals->mayChange(variable));
}

bool ApiModels::callsBack(const HostCall& call) const {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(call.function);
  // `stream << std::endl` hands over the library's own function.
  if (call.function->getOverloadedOperator() == clang::OO_LessLess) return false;
  const auto isUsersFunctor = [&](const clang::Expr* operand) {
    const clang::CXXRecordDecl* record = operand->getType()->getAsCXXRecordDecl();
    return record && record->hasDefinition() && machine_.units.isUserCode(*record) &&
           llvm::any_of(record->methods(), [](const clang::CXXMethodDecl* each) {
             return each->getOverloadedOperator() == clang::OO_Call && runsOnHost(*each);
           });
  };
  return isHandedCode(call) || llvm::any_of(call.operands, isUsersFunctor) ||
         (method && llvm::is_contained({"function", "thread", "jthread", "future", "packaged_task"},
                                       nameOf(method->getParent())));
}

bool ApiModels::isWorthFollowing(const clang::FunctionDecl& definition) const {
  if (definition.hasAttr<clang::CUDAGlobalAttr>()) return false;
  if (machine_.units.isUserCode(definition)) return true;
  const llvm::StringRef owner = nameOf(dyn_cast<clang::CXXRecordDecl>(definition.getDeclContext()));
  const bool isSmallValueCode = definition.isConstexpr() || owner == "dim3" || owner == "array" ||
                                nameOf(&definition).starts_with("make_");
  return isSmallValueCode && !isOpaqueClass(owner);
}

void ApiModels::inLaterTurns(bool isExact, llvm::function_ref<void()> run) {
  contents_.inLaterTurns([&] { isExact ? run() : launches_.keepingOnlyNew(run); });
}

bool ApiModels::tryLaterTurn(llvm::function_ref<bool()> run) {
  const size_t first = program_.model.launches.size();
  bool counts = false;
  contents_.inLaterTurns([&] { counts = run(); });
  for (Launch& launch : llvm::drop_begin(program_.model.launches, first))
    launch.isSuperseded |= !counts;
  return counts;
}

} // namespace cudalint
