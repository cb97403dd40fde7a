// The functions of CUDA that launch a kernel or set up what it is given.
#include "frontend/host/Layout.h"
#include "frontend/host/models/ApiTable.h"
#include "model/device/Primitive.h"

#include <llvm/ADT/StringSwitch.h>

namespace cudalint {
namespace {

using llvm::StringRef;

constexpr uint64_t kMostAttributes = 16;

const clang::FieldDecl* fieldOf(clang::QualType type, StringRef name) {
  const clang::RecordDecl* record = type.isNull() ? nullptr : type->getAsRecordDecl();
  if (!record) return nullptr;
  const auto found = llvm::find_if(record->fields(),
                                   [&](const clang::FieldDecl* field) { return field->getName() == name; });
  return found == record->field_end() ? nullptr : *found;
}

Value loadField(HostMachine& machine, const Value& record, const clang::FieldDecl* field) {
  if (!field) return {};
  return machine.memory.load(record.advanced(byteOffsetOf(*field)), field->getType(),
                             field->getNameAsString());
}

StringRef enumeratorNamed(std::optional<uint64_t> value, clang::QualType type) {
  if (const clang::EnumDecl* enumeration = type->getAsEnumDecl())
    for (const clang::EnumConstantDecl* each : enumeration->enumerators())
      if (each->getInitVal().getZExtValue() == value) return each->getName();
  return {};
}

void readAttributes(HostMachine& machine, const Value& config, clang::QualType type, KernelCall& launch) {
  const clang::FieldDecl* array = fieldOf(type, "attrs");
  const std::optional<uint64_t> count = loadField(machine, config, fieldOf(type, "numAttrs")).term.value();
  const clang::QualType element = array ? array->getType()->getPointeeType() : clang::QualType();
  const clang::FieldDecl* id = fieldOf(element, "id");
  const clang::FieldDecl* setting = fieldOf(element, "val");
  launch.mayBeCooperative = !count || *count > kMostAttributes || !id || !setting;
  if (launch.mayBeCooperative) return;
  for (uint64_t index = 0; index < *count; ++index) {
    const Value attribute =
        loadField(machine, config, array).advanced(index * byteSizeOf(element, machine.context));
    const StringRef name = enumeratorNamed(loadField(machine, attribute, id).term.value(), id->getType());
    launch.mayBeCooperative |= name.empty() || name.ends_with("Cooperative");
    if (name == "cudaLaunchAttributeClusterDimension")
      launch.cluster = loadField(machine, attribute.advanced(byteOffsetOf(*setting)),
                                 fieldOf(setting->getType(), "clusterDim"));
  }
}

Value argumentInArray(HostMemory& memory, const Value& array, const clang::ParmVarDecl& parameter) {
  return memory.load(memory.loadPointer(array.advanced(parameter.getFunctionScopeIndex() * sizeof(void*))),
                     parameter.getType(), parameter.getNameAsString());
}

ApiResult launchWithArray(const ModelContext& context, const ApiCall& call) {
  const llvm::ArrayRef<Value> given = call.arguments;
  context.launches.launch({llvm::cast<clang::CallExpr>(call.site),
                           given[0],
                           given[1],
                           given[2],
                           given[4],
                           given[5],
                           {},
                           {},
                           call.name.contains("Cooperative"),
                           call.operands[5]},
                          [&](const clang::ParmVarDecl& parameter) {
                            return argumentInArray(context.machine.memory, given[3], parameter);
                          });
  return succeed(context, call);
}

ApiResult launchWithConfig(const ModelContext& context, const ApiCall& call) {
  HostMachine& machine = context.machine;
  const clang::QualType config = call.operands[0]->getType()->getPointeeType();
  if (!fieldOf(config, "gridDim")) return std::nullopt;
  const auto setting = [&](StringRef name) {
    return loadField(machine, call.arguments[0], fieldOf(config, name));
  };
  const auto argumentFor = [&](const clang::ParmVarDecl& parameter) {
    if (call.name.ends_with("ExC")) return argumentInArray(machine.memory, call.arguments.back(), parameter);
    const unsigned index = parameter.getFunctionScopeIndex() + 2;
    if (index >= call.arguments.size()) return Value{};
    const clang::Expr& given = *call.operands[index];
    const bool isRead = given.isGLValue() && !given.getType()->isArrayType();
    return machine.arithmetic.convert(isRead ? machine.memory.read(call.arguments[index], given)
                                             : call.arguments[index],
                                      given.getType(), parameter.getType());
  };
  KernelCall launch{llvm::cast<clang::CallExpr>(call.site),
                    call.arguments[1],
                    setting("gridDim"),
                    setting("blockDim"),
                    setting("dynamicSmemBytes"),
                    setting("stream")};
  readAttributes(machine, call.arguments[0], config, launch);
  context.launches.launch(launch, argumentFor);
  return succeed(context, call);
}

// A node runs when its graph does, in an order that is not followed.
ApiResult addKernelNode(const ModelContext& context, const ApiCall& call) {
  HostMachine& machine = context.machine;
  const clang::QualType type = call.operands.back()->getType()->getPointeeType();
  const auto setting = [&](StringRef name) {
    return loadField(machine, call.arguments.back(), fieldOf(type, name));
  };
  const Value kernel = setting("func");
  if (kernel.functions.empty()) return std::nullopt;
  context.events.recordUnseen(EventKind::LostCode);
  context.contents.revokeAll();
  context.launches.launch({.site = llvm::cast<clang::CallExpr>(call.site),
                           .kernel = kernel,
                           .grid = setting("gridDim"),
                           .block = setting("blockDim"),
                           .sharedBytes = setting("sharedMemBytes"),
                           .mayBeCooperative = true},
                          [&](const clang::ParmVarDecl& parameter) {
                            return argumentInArray(machine.memory, setting("kernelParams"), parameter);
                          });
  return std::nullopt;
}

ApiResult setAttribute(const ModelContext& context, const ApiCall& call) {
  const bool setsSharedBytes = StringRef(enumeratorIn(*call.operands[1])).contains("MaxDynamicShared") &&
                               call.arguments[2].isInteger();
  context.program.attributesUnknownKernel |= call.arguments[0].functions.empty();
  for (const FunctionChoice& choice : call.arguments[0].functions) {
    if (const std::optional<unsigned> kernel = context.program.indexOf(*choice.function))
      context.program.attributedKernels.insert(*kernel);
    if (setsSharedBytes) context.launches.allowSharedBytes(*choice.function, call.arguments[2].term);
  }
  return succeed(context, call);
}

unsigned bytesOfTensorElement(StringRef type) {
  return llvm::StringSwitch<unsigned>(type.rsplit("TYPE_").second)
      .EndsWith("INT8", 1)
      .EndsWith("16", 2)
      .EndsWith("32", 4)
      .EndsWith("32_FTZ", 4)
      .EndsWith("64", 8)
      .Default(0);
}

/// Null unless each size is a constant.
Term bytesOfBox(HostMachine& machine, const HostCall& call) {
  constexpr uint64_t kMostRanks = 5;
  const std::optional<uint64_t> rank = call.arguments[2].term.value();
  uint64_t bytes =
      bytesOfTensorElement(enumeratorNamed(call.arguments[1].term.value(), call.operands[1]->getType()));
  if (!rank || *rank > kMostRanks || bytes == 0) return {};
  for (int64_t axis = 0; axis < static_cast<int64_t>(*rank); ++axis) {
    const auto entryOf = [&](const Value& array) {
      return machine.memory.load(array.advanced(4 * axis), machine.context.UnsignedIntTy).term.value();
    };
    const std::optional<uint64_t> size = entryOf(call.arguments[6]);
    // The innermost axis is always taken whole.
    const std::optional<uint64_t> step = axis == 0 ? 1 : entryOf(call.arguments[7]);
    if (!size || step.value_or(0) == 0) return {};
    bytes *= llvm::divideCeil(*size, *step);
  }
  return bytes <= UINT32_MAX ? Term::constant(kTensorMapMark + bytes, 64) : Term();
}

} // namespace

// A map is opaque to the program, so its first word can carry the size of the box wherever it is copied.
bool encodeTensorMap(HostMachine& machine, const HostCall& call) {
  constexpr size_t kArguments = 12;
  const clang::CXXRecordDecl* map =
      call.operands.size() == kArguments ? call.operands[0]->getType()->getPointeeCXXRecordDecl() : nullptr;
  if (!map || map->getName() != "CUtensorMap_st" || call.arguments.size() != kArguments) return false;
  const Term box = bytesOfBox(machine, call);
  machine.memory.store(
      call.arguments[0],
      Value::integer(box ? box : machine.store.newSymbol("tensor map", 64, SymbolOrigin::Opaque)),
      machine.context.UnsignedLongTy);
  machine.memory.expose(call.arguments[3]);
  return true;
}

const ApiTable& cudaLaunchFunctions() {
  static const ApiTable kTable{
      {"cudaLaunch*KernelEx*", 2, launchWithConfig},
      {"cudaLaunch*Kernel*", 6, launchWithArray},
      {"cudaGraph{AddKernelNode,KernelNodeSetParams,ExecKernelNodeSetParams}", 2, addKernelNode},
      {"cudaFuncSetAttribute", 3, setAttribute},
  };
  return kTable;
}

} // namespace cudalint
