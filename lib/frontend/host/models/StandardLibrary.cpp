// The functions of the C and C++ libraries that sizes and buffers pass through.
#include "frontend/host/Layout.h"
#include "frontend/host/models/ApiTable.h"

#include <llvm/ADT/StableHashing.h>

namespace cudalint {
namespace {

constexpr uint64_t kDecimal = 10;

/// The value of an argument, also of one that is passed by reference.
Value valueOf(const ModelContext& context, const ApiCall& call, unsigned index) {
  const clang::Expr& operand = *call.operands[index];
  return operand.isGLValue() ? context.machine.memory.read(call.arguments[index], operand)
                             : call.arguments[index];
}

ApiResult passOn(const ModelContext&, const ApiCall& call) { return call.arguments[0]; }
ApiResult ignore(const ModelContext&, const ApiCall&) { return Value{}; }

/// With three arguments, `move` is the algorithm.
ApiResult refer(const ModelContext&, const ApiCall& call) {
  return call.arguments.size() == 1 ? ApiResult(call.arguments[0]) : std::nullopt;
}

ApiResult assume(const ModelContext& context, const ApiCall& call) {
  context.machine.path.state().assume(context.machine.arithmetic.truthOf(call.arguments[0]));
  return Value{};
}

ApiResult swapValues(const ModelContext& context, const ApiCall& call) {
  if (!call.operands[0]->isGLValue() || !call.operands[1]->isGLValue()) return std::nullopt;
  const Value first = valueOf(context, call, 0);
  context.machine.memory.write(call.arguments[0], valueOf(context, call, 1), *call.operands[0]);
  context.machine.memory.write(call.arguments[1], first, *call.operands[1]);
  return Value{};
}

// Input

/// The arguments are the text and, if there are more, a place for where the number ends and the base.
Value parseIn(const ModelContext& context, const ApiCall& call, const Value& text) {
  const bool hasBase = call.arguments.size() > 2 && call.arguments[2].term.value() != kDecimal;
  Value number =
      context.inputs.numberIn(text, hasBase ? call.arguments[2].hash() : kDecimal, call.site.getType());
  if (call.arguments.size() > 1 && call.arguments[1].isAddress())
    if (const clang::QualType end = call.operands[1]->getType()->getPointeeType(); !end.isNull())
      context.machine.memory.store(call.arguments[1], {}, end);
  return number;
}

ApiResult parseCharacters(const ModelContext& context, const ApiCall& call) {
  return parseIn(context, call, call.arguments[0]);
}

ApiResult parseString(const ModelContext& context, const ApiCall& call) {
  return parseIn(context, call, context.machine.memory.loadPointer(call.arguments[0]));
}

const clang::StringLiteral* literalIn(const clang::Expr& expression) {
  const auto* literal = llvm::dyn_cast<clang::StringLiteral>(expression.IgnoreParenImpCasts());
  return literal && literal->isOrdinary() ? literal : nullptr;
}

ApiResult parseReal(const ModelContext& context, const ApiCall& call) {
  const std::optional<llvm::StringRef> text = context.inputs.knownText(call.arguments[0]);
  double number = 0;
  return text && !text->getAsDouble(number) ? ApiResult(Value::real(Term::real(number))) : std::nullopt;
}

ApiResult compareTexts(const ModelContext& context, const ApiCall& call) {
  const auto textAt = [&](unsigned index) {
    const clang::StringLiteral* literal = literalIn(*call.operands[index]);
    return literal ? std::optional(literal->getString()) : context.inputs.knownText(call.arguments[index]);
  };
  if (!textAt(0) || !textAt(1)) return std::nullopt;
  return Value::integer(Term::constant(textAt(0)->compare(*textAt(1)), 32));
}

ApiResult scan(const ModelContext& context, const ApiCall& call) {
  HostMemory& memory = context.machine.memory;
  const clang::StringLiteral* format = literalIn(*call.operands[1]);
  const auto isIntegerVariable = [&](size_t index) {
    const clang::QualType type = call.operands[index]->getType()->getPointeeType();
    const Object& object = memory.objectAt(call.arguments[index]);
    return call.arguments[index].isAddress() && !object.isHeap && !object.isExternal && !type.isNull() &&
           type->isIntegerType() && !type->isCharType();
  };
  const auto outputs = llvm::seq<size_t>(2, call.arguments.size());
  // It may fail, and so differ from another reading of the same text.
  if (!format || context.machine.store.isStrict() || !llvm::all_of(outputs, isIntegerVariable))
    return std::nullopt;
  const bool isDecimal =
      llvm::is_contained({"%d", "%u", "%ld", "%lu", "%lld", "%llu", "%zu"}, format->getString());
  for (const size_t index : outputs) {
    const clang::QualType type = call.operands[index]->getType()->getPointeeType();
    const uint64_t manner =
        isDecimal ? kDecimal : llvm::stable_hash_combine(llvm::xxh3_64bits(format->getString()), index);
    memory.store(call.arguments[index],
                 context.inputs.numberIn(call.arguments[0], manner, type,
                                         memory.objectAt(call.arguments[index]).buffer.name),
                 type);
  }
  return Value{};
}

ApiResult lookUpEnvironment(const ModelContext& context, const ApiCall& call) {
  const clang::StringLiteral* name = literalIn(*call.operands[0]);
  return name ? ApiResult(context.inputs.environmentVariable(name->getString())) : std::nullopt;
}

// Memory

ApiResult allocate(const ModelContext& context, const ApiCall& call) {
  return context.machine.memory.allocate(BufferKind::Host, call.arguments.back(), call.site);
}

ApiResult allocateElements(const ModelContext& context, const ApiCall& call) {
  HostMachine& machine = context.machine;
  const clang::QualType size = machine.context.getSizeType();
  return machine.memory.allocate(
      BufferKind::Host,
      machine.arithmetic.combine(clang::BO_Mul, call.arguments[0], size, call.arguments[1], size), call.site);
}

ApiResult makeUniqueArray(const ModelContext& context, const ApiCall& call) {
  HostMachine& machine = context.machine;
  const clang::QualType owned = templateArgumentOf(call.site.getType(), 0);
  if (owned.isNull() || !owned->isArrayType()) return std::nullopt;
  const Term elementBytes = Term::constant(
      byteSizeOf(machine.context.getAsArrayType(owned)->getElementType(), machine.context), 64);
  const Value& count = call.arguments[0];
  const Value bytes = count.isInteger() ? Value::integer(count.term * elementBytes) : Value{};
  return Value{.kind = Value::Kind::Aggregate,
               .members = {{0, machine.memory.allocate(BufferKind::Host, bytes, call.site)}}};
}

ApiResult unwrapPointer(const ModelContext& context, const ApiCall& call) {
  const Value pointer = valueOf(context, call, 0);
  return pointer.kind == Value::Kind::Aggregate ? pointer.memberAt(0) : pointer;
}

void noteRead(const ModelContext& context, const ApiCall& call, unsigned index) {
  context.events.recordAccess(EventKind::HostRead, call.arguments[index], *call.operands[index], call.name);
}

ApiResult readBytes(const ModelContext& context, const ApiCall& call) {
  noteRead(context, call, 0);
  return Value{};
}

ApiResult compareBytes(const ModelContext& context, const ApiCall& call) {
  noteRead(context, call, 1);
  return readBytes(context, call);
}

ApiResult writeBytes(const ModelContext& context, const ApiCall& call) {
  context.noteWrite(call.arguments[0], *call.operands[0], call.name);
  context.machine.memory.forget(call.arguments[0]);
  return call.site.getType()->isPointerType() ? call.arguments[0] : Value{};
}

ApiResult copyBytes(const ModelContext& context, const ApiCall& call) {
  noteRead(context, call, 1);
  if (context.machine.memory.objectAt(call.arguments[1]).isPrivatePointer())
    context.machine.memory.expose(call.arguments[1]);
  return writeBytes(context, call);
}

/// The evaluator goes on to assume the rest of what the algorithm does.
template <EventKind Kind>
ApiResult traverse(const ModelContext& context, const ApiCall& call) {
  const Value& first = call.arguments[0];
  if (call.function->isInStdNamespace())
    context.events.recordAccess(Kind, first.members.empty() ? first : first.memberAt(0), *call.operands[0],
                                call.name);
  return std::nullopt;
}

// Arithmetic

Value operandAs(const ModelContext& context, const ApiCall& call, unsigned index, clang::QualType type) {
  return context.machine.arithmetic.convert(valueOf(context, call, index), call.operands[index]->getType(),
                                            type);
}

ApiResult chooseExtreme(const ModelContext& context, const ApiCall& call) {
  HostArithmetic& arithmetic = context.machine.arithmetic;
  const clang::QualType type = call.site.getType().getUnqualifiedType();
  if (!type->isArithmeticType() || call.arguments.size() != 2) return std::nullopt;
  const Value first = operandAs(context, call, 0, type);
  const Value second = operandAs(context, call, 1, type);
  Value chosen;
  if (first.term && second.term) {
    const Term isLess = arithmetic.truthOf(arithmetic.combine(clang::BO_LT, first, type, second, type));
    chosen = first;
    chosen.term = Term::select(call.name.contains("min") ? isLess : ~isLess, first.term, second.term);
  }
  return call.site.isGLValue() ? context.machine.memory.temporaryHolding(chosen, type) : chosen;
}

/// `Compute` takes the first and the last argument, as reals.
template <Term (*Compute)(const Term&, const Term&)>
ApiResult realFunction(const ModelContext& context, const ApiCall& call) {
  const clang::QualType real = context.machine.context.DoubleTy;
  const clang::QualType type = call.site.getType().getUnqualifiedType();
  if (!type->isArithmeticType() || call.arguments.size() > 2) return std::nullopt;
  const Value first = operandAs(context, call, 0, real);
  const Value last = operandAs(context, call, call.arguments.size() - 1, real);
  if (first.kind != Value::Kind::Real || last.kind != Value::Kind::Real) return Value{};
  return context.machine.arithmetic.convert(Value::real(Compute(first.term, last.term)), real, type);
}

template <TermOp Op>
Term unary(const Term& x, const Term&) {
  return Term::unary(Op, x, 64);
}

Term power(const Term& x, const Term& y) { return Term::binary(TermOp::RealPow, x, y); }
Term root(const Term& x, const Term&) { return power(x, Term::real(0.5)); }

Term nearest(const Term& x, const Term&) {
  return Term::unary(TermOp::RealFloor, Term::binary(TermOp::RealAdd, x, Term::real(0.5)), 64);
}

} // namespace

const ApiTable& standardFunctions() {
  static const ApiTable kTable{
      {"{move,forward,addressof,__addressof,as_const}", 1, refer},
      {"swap", 2, swapValues},
      {"expect", 1, passOn},
      {"assume", 1, assume},

      {"{atoi,atol,atoll,strtol,strtoll,strtoul,strtoull}", 1, parseCharacters},
      {"sto{i,l,ll,ul,ull}", 1, parseString},
      {"atof", 1, parseReal},
      {"strcmp", 2, compareTexts},
      {"sscanf", 3, scan},
      {"getenv", 1, lookUpEnvironment},

      {"{malloc,aligned_alloc}", 1, allocate},
      {"calloc", 2, allocateElements},
      {"make_unique", 1, makeUniqueArray},
      {"free", 1, ignore},
      {"raw_pointer_cast", 1, unwrapPointer},
      {"mem{cpy,move}", 3, copyBytes},
      {"{memset,fread}", 3, writeBytes},
      {"memcmp", 3, compareBytes},
      {"fwrite", 1, readBytes},
      {"{fill,fill_n,iota,generate,generate_n}", 1, traverse<EventKind::HostWrite>},
      {"{accumulate,equal,copy,copy_n,max_element,min_element}", 1, traverse<EventKind::HostRead>},
      {"{all_of,any_of,none_of,count,count_if,sort,is_sorted}", 1, traverse<EventKind::HostRead>},

      {"{min,max,umin,umax,fmin,fmax,fminf,fmaxf}", 2, chooseExtreme},
      {"ceil{,f}", 1, realFunction<unary<TermOp::RealCeil>>},
      {"floor{,f}", 1, realFunction<unary<TermOp::RealFloor>>},
      {"log2{,f}", 1, realFunction<unary<TermOp::RealLog2>>},
      {"{,l}round{,f}", 1, realFunction<nearest>},
      {"sqrt{,f}", 1, realFunction<root>},
      {"pow{,f}", 2, realFunction<power>},
  };
  return kTable;
}

} // namespace cudalint
