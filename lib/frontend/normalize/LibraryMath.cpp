#include "frontend/normalize/LibraryMath.h"

#include <llvm/ADT/StringSwitch.h>

namespace cudalint {
namespace {

using llvm::StringRef;
using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

Intrinsic::ID sameTypedIntrinsic(StringRef name) {
  return llvm::StringSwitch<Intrinsic::ID>(name)
      .Cases({"min", "llmin"}, Intrinsic::smin)
      .Cases({"max", "llmax"}, Intrinsic::smax)
      .Cases({"umin", "ullmin"}, Intrinsic::umin)
      .Cases({"umax", "ullmax"}, Intrinsic::umax)
      .Cases({"popc", "popcll"}, Intrinsic::ctpop)
      .Cases({"brev", "brevll"}, Intrinsic::bitreverse)
      .Cases({"fmin", "fminf"}, Intrinsic::minnum)
      .Cases({"fmax", "fmaxf"}, Intrinsic::maxnum)
      .Cases({"fabs", "fabsf"}, Intrinsic::fabs)
      .Cases({"floor", "floorf"}, Intrinsic::floor)
      .Cases({"ceil", "ceilf"}, Intrinsic::ceil)
      .Cases({"trunc", "truncf"}, Intrinsic::trunc)
      .Cases({"round", "roundf"}, Intrinsic::round)
      .Cases({"rint", "rintf"}, Intrinsic::rint)
      .Cases({"sqrt", "sqrtf"}, Intrinsic::sqrt)
      .Cases({"fma", "fmaf", "fmaf_rn"}, Intrinsic::fma)
      .Cases({"pow", "powf"}, Intrinsic::pow)
      .Cases({"log2", "log2f"}, Intrinsic::log2)
      .Default(Intrinsic::not_intrinsic);
}

Value* bitCounting(StringRef name, Value* value, PrimitiveBuilder& builder) {
  if (name == "abs" || name == "llabs")
    return builder.CreateBinaryIntrinsic(Intrinsic::abs, value, builder.getFalse());
  if (name == "clz" || name == "clzll")
    return builder.CreateBinaryIntrinsic(Intrinsic::ctlz, value, builder.getFalse());
  if (name != "ffs" && name != "ffsll") return nullptr;
  Value* zeros = builder.CreateBinaryIntrinsic(Intrinsic::cttz, value, builder.getFalse());
  Value* place = builder.CreateAdd(zeros, llvm::ConstantInt::get(value->getType(), 1));
  return builder.CreateSelect(builder.CreateIsNull(value), value, place);
}

Value* conversion(StringRef name, Value* value, llvm::Type* result, PrimitiveBuilder& builder) {
  if (name.contains("_as_")) return builder.reinterpret(value, result);
  if (name.starts_with("int2float")) return builder.CreateSIToFP(value, result);
  if (name.starts_with("uint2float")) return builder.CreateUIToFP(value, result);
  if (!name.consume_front("float2int_") && !name.consume_front("float2uint_")) return nullptr;
  const Intrinsic::ID rounding = llvm::StringSwitch<Intrinsic::ID>(name)
                                     .Case("rd", Intrinsic::floor)
                                     .Case("ru", Intrinsic::ceil)
                                     .Case("rz", Intrinsic::trunc)
                                     .Default(Intrinsic::rint);
  return builder.CreateFPToSI(builder.CreateUnaryIntrinsic(rounding, value), result);
}

Value* product(StringRef name, Value* left, Value* right, PrimitiveBuilder& builder) {
  if (name == "mul24" || name == "umul24") return builder.CreateMul(left, right);
  if (name == "fast_fdividef") return builder.CreateFDiv(left, right);
  if (name != "mulhi" && name != "umulhi") return nullptr;
  const auto widen = [&](Value* half) {
    return builder.CreateIntCast(half, builder.getInt64Ty(), name == "mulhi");
  };
  return builder.CreateTrunc(builder.CreateLShr(builder.CreateMul(widen(left), widen(right)), 32),
                             left->getType());
}

} // namespace

Value* exactMath(StringRef name, llvm::CallInst& call, PrimitiveBuilder& builder) {
  const llvm::SmallVector<Value*> arguments(call.args());
  if (arguments.empty() || call.getType()->isVoidTy()) return nullptr;
  Value* result = nullptr;
  if (const Intrinsic::ID intrinsic = sameTypedIntrinsic(name))
    result = builder.CreateIntrinsic(intrinsic, {arguments[0]->getType()}, arguments);
  else if (arguments.size() == 2)
    result = product(name, arguments[0], arguments[1], builder);
  else if (arguments.size() == 1)
    result = bitCounting(name, arguments[0], builder);
  if (!result && arguments.size() == 1) result = conversion(name, arguments[0], call.getType(), builder);
  return result ? builder.reinterpret(result, call.getType()) : nullptr;
}

} // namespace cudalint
