#include "frontend/host/eval/Arithmetic.h"

#include "frontend/host/Layout.h"

namespace cudalint {
namespace {

constexpr unsigned kDeepestFactor = 10;

bool isSigned(clang::QualType type) { return type->isSignedIntegerOrEnumerationType(); }

/// Null for an operator that is no comparison.
Term compare(clang::BinaryOperatorKind kind, TermOp less, const Term& left, const Term& right) {
  switch (kind) {
  case clang::BO_EQ: return Term::binary(TermOp::Equal, left, right);
  case clang::BO_NE: return ~Term::binary(TermOp::Equal, left, right);
  case clang::BO_LT: return Term::binary(less, left, right);
  case clang::BO_GT: return Term::binary(less, right, left);
  case clang::BO_LE: return ~Term::binary(less, right, left);
  case clang::BO_GE: return ~Term::binary(less, left, right);
  default: return {};
  }
}

std::optional<TermOp> integerOperation(clang::BinaryOperatorKind kind, bool hasSign) {
  switch (kind) {
  case clang::BO_Add: return TermOp::Add;
  case clang::BO_Sub: return TermOp::Sub;
  case clang::BO_Mul: return TermOp::Mul;
  case clang::BO_Div: return hasSign ? TermOp::SDiv : TermOp::UDiv;
  case clang::BO_Rem: return hasSign ? TermOp::SRem : TermOp::URem;
  case clang::BO_Shl: return TermOp::Shl;
  case clang::BO_Shr: return hasSign ? TermOp::AShr : TermOp::LShr;
  case clang::BO_And: return TermOp::And;
  case clang::BO_Or: return TermOp::Or;
  case clang::BO_Xor: return TermOp::Xor;
  default: return std::nullopt;
  }
}

std::optional<TermOp> realOperation(clang::BinaryOperatorKind kind) {
  switch (kind) {
  case clang::BO_Add: return TermOp::RealAdd;
  case clang::BO_Sub: return TermOp::RealSub;
  case clang::BO_Mul: return TermOp::RealMul;
  case clang::BO_Div: return TermOp::RealDiv;
  default: return std::nullopt;
  }
}

/// `a * b * c` without `b`; null if that is no factor of it.
Term withoutFactor(const Term& product, const Term& factor) {
  if (product.op() == TermOp::Named) return withoutFactor(product.operands()[0], factor);
  if (product.op() != TermOp::Mul) return {};
  for (const unsigned side : {0, 1}) {
    const Term& other = product.operands()[1 - side];
    if (product.operands()[side].sameAs(factor)) return other;
    if (const Term rest = withoutFactor(product.operands()[side], factor)) return rest * other;
  }
  return {};
}

} // namespace

Term HostArithmetic::truthOf(const Value& value) {
  if (value.isInteger() || value.kind == Value::Kind::Real) return value.term.isNonZero();
  if (value.kind == Value::Kind::Function) return Term::boolean(true);
  if (value.kind != Value::Kind::Pointer) return store_.newSymbol("condition", 1, SymbolOrigin::Opaque);
  if (value.isPresent) return value.isPresent;
  if (!value.isAddress() || !store_[value.object].isExternal) return Term::boolean(value.isAddress());
  Term& isNonNull = isNonNull_[value.object];
  if (!isNonNull) isNonNull = store_.newSymbol(store_[value.object].buffer.name, 1, SymbolOrigin::Opaque);
  return isNonNull;
}

Value HostArithmetic::convert(const Value& value, clang::QualType from, clang::QualType to) {
  if (to->isBooleanType()) return Value::integer(truthOf(value));
  if (to->isIntegralOrEnumerationType()) {
    const unsigned bits = context_.getIntWidth(to);
    if (bits > 64) return {};
    if (value.isInteger()) return Value::integer(value.term.resized(bits, isSigned(from)));
    if (value.kind != Value::Kind::Real) return {};
    return Value::integer(Term::unary(TermOp::RealToInt, value.term, 64).resized(bits, true));
  }
  if (to->isRealFloatingType() && value.isInteger())
    return Value::real(Term::unary(TermOp::IntToReal, value.term.resized(64, isSigned(from)), 64));
  return value;
}

Value HostArithmetic::combine(clang::BinaryOperatorKind kind, const Value& left, clang::QualType leftType,
                              const Value& right, clang::QualType rightType) {
  const auto comparison = [&](TermOp less) {
    const Term result = compare(kind, less, left.term, right.term);
    return result ? Value::integer(result) : Value{};
  };
  if (left.isInteger() && right.kind == Value::Kind::Pointer && kind == clang::BO_Add)
    return combine(kind, right, rightType, left, leftType);

  if (left.kind == Value::Kind::Pointer && leftType->isPointerType()) {
    const Term stride = Term::constant(std::max(1U, byteSizeOf(leftType->getPointeeType(), context_)), 64);
    if (right.isInteger()) {
      const Term bytes = right.term.resized(64, isSigned(rightType)) * stride;
      return left.advanced(kind == clang::BO_Sub ? Term::constant(0, 64) - bytes : bytes);
    }
    if (right.kind != Value::Kind::Pointer) return {};
    if (store_.isStrict() && left.object == right.object && (left.isPresent || right.isPresent)) return {};
    if (left.object == right.object)
      return kind == clang::BO_Sub
                 ? Value::integer(Term::binary(TermOp::SDiv, left.term - right.term, stride))
                 : comparison(TermOp::SLess);
    if ((left.isAddress() && right.isAddress()) || !clang::BinaryOperator::isEqualityOp(kind)) return {};
    const Term differs = truthOf(left.isAddress() ? left : right);
    return Value::integer(kind == clang::BO_NE ? differs : ~differs);
  }
  if (left.kind == Value::Kind::Real && right.kind == Value::Kind::Real) {
    const std::optional<TermOp> op = realOperation(kind);
    return op ? Value::real(Term::binary(*op, left.term, right.term)) : comparison(TermOp::RealLess);
  }
  if (!left.isInteger() || !right.isInteger()) return {};
  // As in `x.numel() / x.size(-1)`. The quotient is a size of its own, which a config may speak of.
  if (kind == clang::BO_Div && isSigned(leftType) && left.term.bits() == 64 &&
      left.term.depth() < kDeepestFactor && right.term.core().op() == TermOp::Symbol)
    if (const Term rest = withoutFactor(left.term, right.term.core())) return Value::integer(rest);
  if (const std::optional<TermOp> op = integerOperation(kind, isSigned(leftType)))
    return Value::integer(
        Term::binary(*op, left.term, right.term.resized(left.term.bits(), isSigned(rightType))));
  if (left.term.bits() != right.term.bits()) return {};
  return comparison(isSigned(leftType) ? TermOp::SLess : TermOp::ULess);
}

Value HostArithmetic::zeroOf(clang::QualType type) const {
  if (type->isIntegralOrEnumerationType())
    return context_.getIntWidth(type) > 64 ? Value{}
                                           : Value::integer(Term::constant(0, context_.getIntWidth(type)));
  if (type->isRealFloatingType()) return Value::real(Term::real(0));
  if (type->isScalarType() || type->isReferenceType()) return Value::pointer(kNullObject);
  Value aggregate{.kind = Value::Kind::Aggregate};
  for (const ScalarMember& scalar : scalarsOf(type, context_))
    aggregate.members.push_back({scalar.offset, zeroOf(scalar.type)});
  return aggregate;
}

} // namespace cudalint
