#include "frontend/host/models/DeviceContents.h"

#include "frontend/host/Layout.h"
#include "model/device/Primitive.h"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>

namespace cudalint {
namespace {

constexpr size_t kMostClaims = 128;
constexpr uint64_t kMostScalarsPerCopy = 64;

/// Pointers that the evaluator knows nothing of may lead to it.
bool isOpen(const Object& object) { return object.isExposed || object.isUnidentified(); }

bool isConstant(const Object& object) {
  return object.variable && object.variable->hasAttr<clang::CUDAConstantAttr>();
}

} // namespace

void DeviceContents::claim(const Value& target, KnownMemory known) {
  if (!target.isAddress()) return;
  const BufferKind kind = machine_.memory.objectAt(target).buffer.kind;
  if (kind == BufferKind::Host || kind == BufferKind::Pinned) return;
  // Kernels that are not seen, as in a graph, may change any other.
  if (program_.model.isStrict && !isConstant(machine_.memory.objectAt(target))) return;
  known.offset = target.term;
  std::vector<unsigned>& held = machine_.path.state().claims;
  if (held.size() == kMostClaims) held.erase(held.begin());
  held.push_back(claims_.size());
  claims_.push_back({target.object, std::move(known)});
}

void DeviceContents::claimScalar(const Value& target, const Value& value, clang::QualType type) {
  const unsigned bytes = byteSizeOf(type, machine_.context);
  if (value.isAddress() && machine_.memory.objectAt(value).buffer.kind == BufferKind::Host &&
      target.term.value())
    return claim(target,
                 {.bytes = Term::constant(bytes, 64), .hostPointee = machine_.store.publish(value).buffer});
  const bool isReal =
      value.kind == Value::Kind::Real && type->isRealFloatingType() && (bytes == 4 || bytes == 8);
  const bool isInteger = value.isInteger() && type->isIntegralOrEnumerationType() && bytes <= 8 &&
                         value.term.bits() == machine_.context.getIntWidth(type);
  if (isInteger && target.isAddress() && target.term.value() &&
      isTensorMapWord(value.term.value().value_or(0)))
    if (const auto [known, isNew] =
            tensorMaps_.try_emplace({target.object, *target.term.value()}, value.term);
        !isNew && !known->second.sameAs(value.term))
      known->second = Term::constant(0, 64);
  if ((isReal || isInteger) && target.term.value())
    claim(target, {.bytes = Term::constant(bytes, 64),
                   .value = isReal ? value.term : value.term.resized(8 * bytes, false),
                   .isReal = isReal});
}

void DeviceContents::revokeIf(llvm::function_ref<bool(const Claim&, const Object&)> isAffected) {
  std::erase_if(machine_.path.state().claims, [&](unsigned id) {
    Claim& each = claims_[id];
    if (!isAffected(each, machine_.store[each.object])) return false;
    each.revokedAt = ++clock_;
    return true;
  });
}

bool DeviceContents::isHitBy(const Claim& claim, const Value& target, const Term& bytes) const {
  const Object& claimed = machine_.store[claim.object];
  if (!target.isAddress()) return isOpen(claimed);
  if (target.object != claim.object) {
    const Object& written = machine_.store[target.object];
    // A caller may have got a variable's address from the runtime.
    const bool mayBeClaimed = written.isUnidentified() || (written.isParameter && claimed.variable);
    return (mayBeClaimed && isOpen(claimed)) || (claimed.isUnidentified() && isOpen(written));
  }
  const auto endsBy = [](const Term& offset, const Term& size, const Term& limit) {
    return offset.value() && size.value() && limit.value() &&
           *(offset + size).signedValue() <= *limit.signedValue();
  };
  return !bytes || (!endsBy(target.term, bytes, claim.known.offset) &&
                    !endsBy(claim.known.offset, claim.known.bytes, target.term));
}

void DeviceContents::overwrite(const Value& target, const Term& bytes) {
  revokeIf([&](const Claim& each, const Object&) { return isHitBy(each, target, bytes); });
}

void DeviceContents::fill(const Value& target, const Value& byte, const Term& bytes) {
  overwrite(target, bytes);
  if (bytes && byte.isInteger())
    claim(target, {.bytes = bytes, .value = byte.term.resized(8, false), .isFill = true});
}

void DeviceContents::upload(const Value& target, const Value& source, clang::QualType element,
                            const Term& bytes) {
  overwrite(target, bytes);
  if (!source.isAddress()) return;
  const Contents* written = machine_.path.state().objects.find(source.object);
  const Object& from = machine_.memory.objectAt(source);
  // The device may have changed such memory behind the evaluator's back.
  const bool isStale = from.buffer.kind == BufferKind::Managed || from.buffer.kind == BufferKind::Device ||
                       (from.buffer.kind == BufferKind::Pinned && from.isExposed);
  const uint64_t stride = byteSizeOf(element, machine_.context);
  if (isStale || stride == 0 || !bytes.value() || !source.term.value()) return;

  const std::vector<ScalarMember> scalars = scalarsOf(element, machine_.context);
  if (scalars.empty()) return;
  // Of a lone value, an unknown part is a symbol that the grid or an argument may share. Arrays hold data.
  const bool isLone = *bytes.value() == stride && !element->isArrayType();
  for (uint64_t index = 0; index < kMostScalarsPerCopy; ++index) {
    const ScalarMember& scalar = scalars[index % scalars.size()];
    const auto offset = static_cast<int64_t>(index / scalars.size() * stride + scalar.offset);
    if (static_cast<uint64_t>(offset) + byteSizeOf(scalar.type, machine_.context) > *bytes.value()) break;
    const bool isWritten = written && written->cells.contains(*source.term.signedValue() + offset);
    if (!isWritten && (!isLone || scalar.type->isPointerType())) continue;
    claimScalar(target.advanced(offset),
                machine_.memory.load(source.advanced(offset), scalar.type, from.buffer.name + scalar.path),
                scalar.type);
  }
}

void DeviceContents::storeFromHost(const Value& target, const Value& value, clang::QualType type) {
  if (!machine_.path.state().claims.empty()) {
    const unsigned size = byteSizeOf(type, machine_.context);
    const Term bytes = size == 0 ? Term() : Term::constant(size, 64);
    revokeIf([&](const Claim& each, const Object& object) {
      return object.buffer.kind != BufferKind::Device && isHitBy(each, target, bytes);
    });
  }
  if (!target.isAddress() || machine_.memory.objectAt(target).buffer.kind != BufferKind::Managed) return;
  for (const ScalarMember& scalar : scalarsOf(type, machine_.context))
    claimScalar(target.advanced(scalar.offset), type->isScalarType() ? value : value.memberAt(scalar.offset),
                scalar.type);
}

void DeviceContents::afterLaunch(llvm::ArrayRef<Value> writable) {
  // The kernel may also keep the pointer for a later one.
  for (const Value& pointer : writable)
    machine_.store.lend(machine_.path.state(), pointer);
  revokeIf([](const Claim&, const Object& object) {
    return object.variable ? !isConstant(object) : isOpen(object);
  });
}

void DeviceContents::afterUnknownCall(bool mayNameVariables) {
  revokeIf([&](const Claim&, const Object& object) {
    return isOpen(object) || (mayNameVariables && (object.isExternal || object.variable));
  });
}

void DeviceContents::revokeAll() {
  revokeIf([](const Claim&, const Object&) { return true; });
}

const std::string& DeviceContents::nameInIr(const clang::VarDecl& variable) {
  const auto [known, isNew] = names_.try_emplace(&variable);
  if (isNew) known->second = symbolOf(variable);
  return known->second;
}

void DeviceContents::describeLastLaunch() {
  Launch& launch = program_.model.launches.back();
  const auto isPassed = [&](const Object& object) {
    return object.published && llvm::any_of(launch.arguments, [&](const ArgumentField& field) {
             return field.pointer.buffer == object.published;
           });
  };
  std::vector<unsigned> used;
  for (const unsigned id : machine_.path.state().claims) {
    const Object& object = machine_.store[claims_[id].object];
    if (claims_[id].isVoid || (!object.variable && !isPassed(object))) continue;
    KnownMemory& known = launch.memory.emplace_back(claims_[id].known);
    if (object.variable)
      known.variable = nameInIr(*object.variable);
    else
      known.buffer = object.published;
    used.push_back(id);
  }
  for (const auto& [place, word] : tensorMaps_)
    if (const Object& object = machine_.store[place.first]; isPassed(object))
      launch.memory.push_back({.buffer = object.published,
                               .offset = Term::constant(place.second, 64),
                               .bytes = Term::constant(8, 64),
                               .value = word});
  if (!used.empty()) described_.emplace_back(program_.model.launches.size() - 1, std::move(used));
}

void DeviceContents::inLaterTurns(llvm::function_ref<void()> run) {
  const std::vector<unsigned> atStart = machine_.path.state().claims;
  const size_t firstNew = claims_.size();
  const size_t firstLaunch = described_.size();
  const uint64_t start = clock_;
  run();
  for (const unsigned id : atStart)
    claims_[id].isVoid |= claims_[id].revokedAt > start;
  for (auto& [index, used] : llvm::drop_begin(described_, firstLaunch)) {
    std::vector<KnownMemory>& memory = program_.model.launches[index].memory;
    for (size_t entry = used.size(); entry-- > 0;) {
      if (used[entry] >= firstNew || !claims_[used[entry]].isVoid) continue;
      memory.erase(memory.begin() + entry);
      used.erase(used.begin() + entry);
    }
  }
  // What this turn set speaks of one turn among many, and not of the last.
  for (Claim& each : llvm::drop_begin(claims_, firstNew))
    each.isVoid = true;
}

} // namespace cudalint
