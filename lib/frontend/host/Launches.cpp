#include "frontend/host/Interpreter.h"
#include "frontend/host/Layout.h"
#include "frontend/index/Spelling.h"

namespace cudalint {

bool HostProgram::hasReached(const clang::CallExpr* launch) const {
  const auto found = reachedLaunches.lower_bound({launch, 0});
  return found != reachedLaunches.end() && found->first == launch;
}

Value Interpreter::evaluateLaunch(const clang::CUDAKernelCallExpr& call) {
  const Value kernel = evaluate(call.getCallee());
  const clang::CallExpr* configuration = call.getConfig();
  // In a lambda the configuration is that of a launch from the device, after a function and its arguments.
  const unsigned first = configuration && configuration->getNumArgs() > 4 ? 2 : 0;
  const auto setting = [&](unsigned index) {
    index += first;
    return configuration && index < configuration->getNumArgs() ? evaluate(configuration->getArg(index))
                                                                : Value{};
  };
  const LaunchShape shape{setting(0), setting(1), setting(2), setting(3)};
  llvm::SmallVector<Value> arguments;
  for (const clang::Expr* argument : call.arguments())
    arguments.push_back(evaluate(argument));
  launch(kernel, shape, call, [&](const clang::ParmVarDecl& parameter) {
    const unsigned index = parameter.getFunctionScopeIndex();
    return index < arguments.size() ? arguments[index] : Value{};
  });
  return {};
}

void Interpreter::launchThroughApi(llvm::StringRef name, const clang::CallExpr& call, Arguments arguments) {
  const auto fromArray = [&](const Value& array, const clang::ParmVarDecl& parameter) {
    const Value slot = array.advanced(parameter.getFunctionScopeIndex() * sizeof(void*));
    return store_.load(state_, store_.load(state_, slot, context_.VoidPtrTy, ""), parameter.getType(),
                       parameter.getNameAsString());
  };
  if (!name.contains("KernelEx")) {
    if (arguments.size() < 6) return;
    launch(arguments[0], {arguments[1], arguments[2], arguments[4], arguments[5]}, call,
           [&](const clang::ParmVarDecl& parameter) { return fromArray(arguments[3], parameter); });
    return;
  }

  const clang::CXXRecordDecl* record =
      arguments.size() < 2 ? nullptr : call.getArg(0)->getType()->getPointeeCXXRecordDecl();
  if (!record) return;
  const auto setting = [&](llvm::StringRef wanted) {
    for (const clang::FieldDecl* field : record->fields())
      if (field->getName() == wanted)
        return store_.load(state_, arguments[0].advanced(byteOffsetOf(*field, context_)), field->getType(),
                           wanted.str());
    return Value{};
  };
  launch(arguments[1],
         {setting("gridDim"), setting("blockDim"), setting("dynamicSmemBytes"), setting("stream")}, call,
         [&](const clang::ParmVarDecl& parameter) {
           const unsigned index = parameter.getFunctionScopeIndex() + 2;
           if (name.ends_with("ExC")) return fromArray(arguments.back(), parameter);
           if (index >= arguments.size()) return Value{};
           const clang::Expr& given = *call.getArg(index);
           const bool isRead = given.isGLValue() && !given.getType()->isArrayType();
           return convert(isRead ? read(arguments[index], given) : arguments[index], given.getType(),
                          parameter.getType());
         });
}

void Interpreter::addArgument(Launch& launch, unsigned parameter, unsigned offset, const Value& value) {
  for (const Value::Member& member : value.members)
    addArgument(launch, parameter, member.offset, member.value);
  if (value.kind == Value::Kind::Pointer)
    launch.arguments.push_back({.parameter = parameter, .offset = offset, .pointer = store_.publish(value)});
  else if (value.term)
    launch.arguments.push_back({parameter, offset, value.term, value.kind == Value::Kind::Real});
}

void Interpreter::launch(const Value& kernel, const LaunchShape& shape, const clang::CallExpr& site,
                         llvm::function_ref<Value(const clang::ParmVarDecl&)> argumentFor) {
  if (!isRunning()) return;
  const auto termOf = [&](const Value& value, const std::string& name) {
    return value.isInteger() ? value.term : store_.newSymbol(name, 32, SymbolOrigin::Opaque);
  };
  bool isRecorded = false;
  for (const FunctionChoice& choice : kernel.functions) {
    const clang::Decl* declaration = choice.function->getCanonicalDecl();
    const auto index = program_.kernelIndices.find(declaration);
    State chosen{.facts = state_.facts};
    chosen.assume(choice.condition);
    if (index == program_.kernelIndices.end() || !chosen.isLive) continue;
    const bool isNew =
        mode_ == EntryMode::ByTypes || program_.reachedLaunches.emplace(&site, index->second).second;
    if (!isNew && (recordsOnlyNewLaunches_ || mode_ == EntryMode::Unreached)) continue;

    Launch launch{.kernel = index->second,
                  .range = rangeOf(site.getSourceRange(), unit_),
                  .callers = callers(),
                  .sharedBytes = termOf(shape.sharedBytes, "shared bytes"),
                  .facts = std::move(chosen.facts),
                  .isUncertain = trace_.isUncertain || mode_ == EntryMode::Unreached,
                  .goesByTypes = mode_ == EntryMode::ByTypes};
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      launch.grid[axis] = termOf(shape.grid.memberAt(4 * axis), std::string("gridDim.") + axisName(axis));
      launch.block[axis] = termOf(shape.block.memberAt(4 * axis), std::string("blockDim.") + axisName(axis));
    }
    if (const auto allowed = sharedBytesAllowed_.find(declaration); allowed != sharedBytesAllowed_.end())
      launch.sharedBytesAllowed = allowed->second;

    for (const clang::ParmVarDecl* parameter : choice.function->parameters())
      addArgument(launch, parameter->getFunctionScopeIndex(), 0, argumentFor(*parameter));

    HostEvent& event = record(EventKind::Launch, site);
    event.launch = program_.model.launches.size();
    event.stream = streamOf(shape.stream);
    event.facts = launch.facts;
    program_.model.launches.push_back(std::move(launch));
    isRecorded = true;
  }
  if (!isRecorded) record(EventKind::UnknownCall, site);
}

} // namespace cudalint
