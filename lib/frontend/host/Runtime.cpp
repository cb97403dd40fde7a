// CUDA's runtime API. Every call succeeds, so that the error paths behind it fold away.
#include "frontend/host/Interpreter.h"
#include "frontend/host/Layout.h"
#include "frontend/index/Spelling.h"

#include <llvm/ADT/StringSwitch.h>

namespace cudalint {
namespace {

using llvm::StringRef;

constexpr size_t kMostEvents = 20'000;
constexpr int64_t kPitchAlignment = 512;
constexpr int64_t kUsualSmCount = 108;

/// Takes the name of a cudaDeviceProp field or of a cudaDeviceAttr, in lower case.
std::optional<int64_t> usualDeviceProperty(StringRef name) {
  return llvm::StringSwitch<std::optional<int64_t>>(name)
      .EndsWith("multiprocessorcount", kUsualSmCount)
      .EndsWith("maxthreadsperblock", 1024)
      .EndsWith("maxthreadspermultiprocessor", 2048)
      .EndsWith("warpsize", 32)
      .EndsWith("perblock", 49152)
      .EndsWith("perblockoptin", 101376)
      .EndsWith("maxthreadsdim[0]", 1024)
      .EndsWith("maxgridsize[0]", 2147483647)
      .EndsWith("maxgridsize[1]", 65535)
      .EndsWith("major", 8)
      .Default(std::nullopt);
}

std::string enumeratorIn(const clang::Expr& expression) {
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(expression.IgnoreParenCasts());
  return reference ? reference->getDecl()->getNameAsString() : "";
}

clang::QualType pointeeAsWritten(const clang::Expr& pointer) {
  const clang::Type* pointee = pointer.IgnoreParenCasts()->getType()->getPointeeOrArrayElementType();
  return pointee->isVoidType() ? clang::QualType() : clang::QualType(pointee, 0);
}

/// The value of the part that has that name; zero if there is none.
uint64_t valueNamed(std::string_view name, const Term& term) {
  uint64_t value = 0;
  term.forEachPart([&](const Term& part) {
    if (part.op() == TermOp::Named && part.name() == name) value = std::max(value, part.value().value_or(0));
  });
  return value;
}

} // namespace

HostEvent& Interpreter::record(EventKind kind, const clang::Expr& site) {
  const bool isHostAccess =
      kind == EventKind::HostRead || kind == EventKind::HostWrite || kind == EventKind::Escape;
  if (!isHostAccess && kind != EventKind::UnknownCall) {
    ++gpuEvents_;
    lastHostAccess_.clear();
  }
  if (trace_.events.size() >= kMostEvents) stepLimit_ = 0;
  HostEvent& event = trace_.events.emplace_back();
  event.kind = kind;
  if (kind == EventKind::UnknownCall) return event;
  event.callers = callers();
  // What a library does to a buffer is told at the user's call.
  const bool isOwn = unit_.isUserCode(site.getBeginLoc()) || event.callers.empty();
  event.range = isOwn ? rangeOf(site.getSourceRange(), unit_) : Range::at(event.callers.front());
  event.facts = state_.facts;
  event.loops = turns_;
  return event;
}

void Interpreter::recordHostAccess(EventKind kind, const Value& address, const clang::Expr& site,
                                   StringRef function) {
  if (!address.isAddress() || !store_[address.object].isHeap) return;
  const std::tuple manner{kind, turns_.size(), function.empty()};
  const auto [last, isFirst] = lastHostAccess_.try_emplace(address.object, manner);
  if (!isFirst && std::exchange(last->second, manner) == manner) return;
  HostEvent& event = record(kind, site);
  event.target = store_.publish(address);
  event.function = function;
}

bool Interpreter::synchronize(StringRef name, const clang::CallExpr& call, Arguments arguments) {
  const Value handle = arguments.empty() ? Value{} : arguments[0];
  if (name.starts_with("cudaStreamCreate") || name.starts_with("cudaEventCreate")) {
    store_.store(state_, handle, store_.create({.isStream = true}), context_.VoidPtrTy);
  } else if (name.starts_with("cudaEventRecord")) {
    if (streamOf(handle) != 0) eventMarks_[handle.object] = trace_.events.size();
  } else if (name == "cudaStreamWaitEvent") {
    record(EventKind::LinkStreams, call);
  } else if (name.contains("Synchronize") || name.ends_with("Query") || name == "cudaFree" ||
             name == "cudaDeviceReset") {
    HostEvent& event = record(EventKind::Synchronize, call);
    event.function = name;
    if (name == "cudaStreamSynchronize") event.stream = streamOf(handle);
    if (const auto mark = eventMarks_.find(handle.object);
        name == "cudaEventSynchronize" && mark != eventMarks_.end())
      event.waitsUpTo = mark->second;
  } else {
    return false;
  }
  return true;
}

uint64_t Interpreter::streamOf(const Value& stream) {
  return stream.isAddress() && store_[stream.object].isStream ? stream.object : 0;
}

bool Interpreter::allocateOnRequest(StringRef name, const clang::CallExpr& call, Arguments arguments) {
  const auto kind = llvm::StringSwitch<BufferKind>(name)
                        .Cases({"cudaMalloc", "cudaMallocAsync", "cudaMallocPitch"}, BufferKind::Device)
                        .Case("cudaMallocManaged", BufferKind::Managed)
                        .Cases({"cudaMallocHost", "cudaHostAlloc"}, BufferKind::Pinned)
                        .Default(BufferKind::Unknown);
  if (arguments.size() < 2 || kind == BufferKind::Unknown) return false;
  Value bytes = arguments[1];
  if (name == "cudaMallocPitch") {
    bytes = {};
    if (arguments.size() == 4 && arguments[2].isInteger() && arguments[3].isInteger()) {
      const Term pitch = (arguments[2].term + Term::constant(kPitchAlignment - 1, 64)) &
                         Term::constant(-kPitchAlignment, 64);
      store_.store(state_, arguments[1], Value::integer(pitch), context_.getSizeType());
      bytes = Value::integer(pitch * arguments[3].term);
    }
  }
  const auto* variable = llvm::dyn_cast<clang::UnaryOperator>(call.getArg(0)->IgnoreParenCasts());
  const bool isReturned = frame().function->getReturnType()->isPointerType();
  recordHostAccess(EventKind::HostWrite, arguments[0], *call.getArg(0));
  const Value buffer = allocate(kind, bytes, call);
  store_.store(state_, arguments[0],
               labelled(buffer, variable && !isReturned ? briefTextOf(*variable->getSubExpr(), unit_) : ""),
               context_.VoidPtrTy);
  return true;
}

bool Interpreter::transfer(StringRef name, const clang::CallExpr& call, Arguments arguments) {
  const bool isAsync = name.consume_back("Async");
  const bool isFill = name == "cudaMemset";
  const bool toSymbol = name == "cudaMemcpyToSymbol";
  const bool fromSymbol = name == "cudaMemcpyFromSymbol";
  if (arguments.size() < 3 || (!isFill && !toSymbol && !fromSymbol && name != "cudaMemcpy")) return false;

  HostEvent& event = record(isFill ? EventKind::Fill : EventKind::Copy, call);
  event.function = call.getDirectCallee()->getNameAsString();
  event.isAsync = isAsync;
  event.stream = isAsync ? streamOf(arguments.back()) : 0;
  const Term offset =
      arguments.size() > 3 && arguments[3].isInteger() ? arguments[3].term.resized(64, false) : Term();
  event.target = store_.publish(toSymbol && offset ? arguments[0].advanced(offset) : arguments[0]);
  if (!isFill)
    event.source = store_.publish(fromSymbol && offset ? arguments[1].advanced(offset) : arguments[1]);
  if (name == "cudaMemcpy" && offset.value() < static_cast<uint64_t>(CopyDirection::Inferred) &&
      offset.value())
    event.direction = static_cast<CopyDirection>(*offset.value());

  event.bytesText = textOf(call.getArg(2)->getSourceRange(), unit_);
  event.bytesRange = rangeOf(call.getArg(2)->getSourceRange(), unit_);
  if (arguments[2].isInteger()) {
    event.bytes = arguments[2].term;
    event.takesSizeOfPointer = valueNamed(kSizeOfPointerName, event.bytes) != 0;
    event.sizeOfValue = valueNamed(event.takesSizeOfPointer ? kSizeOfPointerName : kSizeOfName, event.bytes);
  }
  // A symbol is named, not pointed to.
  clang::QualType element = pointeeAsWritten(*call.getArg(toSymbol ? 1 : 0));
  if (element.isNull() && name == "cudaMemcpy") element = pointeeAsWritten(*call.getArg(1));
  event.elementBytes = byteSizeOf(element, context_);
  if (event.elementBytes != 0) event.elementType = element.getAsString(context_.getPrintingPolicy());
  store_.forget(state_, arguments[0].object);
  return true;
}

bool Interpreter::queryDevice(StringRef name, const clang::CallExpr& call, Arguments arguments) {
  const auto answer = [&](const Value& address, clang::QualType type, const std::string& label,
                          std::optional<int64_t> usual) {
    const Term symbol = store_.newSymbol(label, context_.getIntWidth(type), SymbolOrigin::Opaque, usual);
    store_.store(state_, address, Value::integer(symbol), type);
  };
  if (arguments.size() < 2) return false;
  if (name.starts_with("cudaGetDeviceProperties")) {
    for (const ScalarMember& field : scalarsOf(call.getArg(0)->getType()->getPointeeType(), context_))
      if (const std::optional<int64_t> usual = usualDeviceProperty(StringRef(field.path).lower()))
        answer(arguments[0].advanced(field.offset), field.type, field.path.substr(1), usual);
  } else if (name == "cudaDeviceGetAttribute") {
    answer(arguments[0], context_.IntTy, "",
           usualDeviceProperty(StringRef(enumeratorIn(*call.getArg(1))).lower()));
  } else if (name.starts_with("cudaOccupancyMaxPotentialBlockSize")) {
    answer(arguments[0], context_.IntTy, "minGridSize", 2 * kUsualSmCount);
    answer(arguments[1], context_.IntTy, "blockSize", 256);
  } else if (name.starts_with("cudaOccupancyMaxActiveBlocks")) {
    answer(arguments[0], context_.IntTy, "blocksPerSm", 2);
  } else {
    return false;
  }
  return true;
}

Value Interpreter::callRuntime(const clang::FunctionDecl& function, const clang::CallExpr& call,
                               Arguments arguments) {
  const StringRef name = function.getName();
  const Value success = call.getType()->isEnumeralType() ? zeroOf(call.getType()) : Value{};
  if (allocateOnRequest(name, call, arguments) || transfer(name, call, arguments) ||
      queryDevice(name, call, arguments) || synchronize(name, call, arguments))
    return success;

  if (name.starts_with("cudaLaunch") && name.contains("Kernel")) {
    launchThroughApi(name, call, arguments);
  } else if (name == "cudaGetLastError" || name == "cudaPeekAtLastError") {
    record(EventKind::ErrorCheck, call);
  } else if ((name.starts_with("cudaMemPrefetchAsync") || name.starts_with("cudaMemAdvise")) &&
             !arguments.empty()) {
    record(EventKind::Prefetch, call).target = store_.publish(arguments[0]);
  } else if (name == "cudaHostRegister" && !arguments.empty() && arguments[0].isAddress()) {
    store_[arguments[0].object].buffer.kind = BufferKind::Pinned;
    store_.publish(arguments[0]);
  } else if (name == "cudaFuncSetAttribute" && arguments.size() == 3) {
    program_.attributesUnknownKernel |= arguments[0].functions.empty();
    for (const FunctionChoice& choice : arguments[0].functions)
      if (const auto kernel = program_.kernelIndices.find(choice.function->getCanonicalDecl());
          kernel != program_.kernelIndices.end())
        program_.attributedKernels.insert(kernel->second);
    if (StringRef(enumeratorIn(*call.getArg(1))).contains("MaxDynamicShared") && arguments[2].isInteger())
      for (const FunctionChoice& choice : arguments[0].functions)
        sharedBytesAllowed_[choice.function->getCanonicalDecl()] = arguments[2].term;
  } else if (!name.starts_with("cudaGetError") && !name.starts_with("cudaEvent")) {
    callOpaque(&function, call, {}, arguments);
  }
  return success;
}

} // namespace cudalint
