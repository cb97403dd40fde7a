// What the host is known to have put in device memory. Each stretch is a claim of the path that set it, so it
// is lost where that path meets one that did not, and it is revoked by whatever may overwrite it.
#pragma once

#include "frontend/host/eval/Machine.h"
#include "frontend/host/models/Program.h"

namespace cudalint {

class DeviceContents {
public:
  DeviceContents(HostMachine& machine, HostProgram& program) : machine_(machine), program_(program) {}

  /// Each of these first revokes what it overwrites. A null size stands for all of the object.
  void fill(const Value& target, const Value& byte, const Term& bytes);
  void upload(const Value& target, const Value& source, clang::QualType element, const Term& bytes);
  void storeFromHost(const Value& target, const Value& value, clang::QualType type);
  void overwrite(const Value& target, const Term& bytes = {});

  /// Revokes what any kernel can reach, and what this one gets to write.
  void afterLaunch(llvm::ArrayRef<Value> writable);
  /// The user's variables are beyond the reach of a library in C.
  void afterUnknownCall(bool mayNameVariables);
  void revokeAll();

  /// Fills in the memory of the model's last launch.
  void describeLastLaunch();
  /// What a turn revokes did not hold in all the turns that it stands for, not even earlier in its body.
  void inLaterTurns(llvm::function_ref<void()> run);

private:
  struct Claim {
    ObjectId object = kNullObject;
    /// Without its buffer or variable.
    KnownMemory known;
    /// The time when a path last revoked it.
    uint64_t revokedAt = 0;
    /// It holds on no path any more.
    bool isVoid = false;
  };

  void claim(const Value& target, KnownMemory known);
  void claimScalar(const Value& target, const Value& value, clang::QualType type);
  void revokeIf(llvm::function_ref<bool(const Claim&, const Object&)> isAffected);
  bool isHitBy(const Claim& claim, const Value& target, const Term& bytes) const;
  const std::string& nameInIr(const clang::VarDecl& variable);

  HostMachine& machine_;
  HostProgram& program_;
  std::vector<Claim> claims_;
  /// Each launch that has memory, with the claim behind each entry.
  std::vector<std::pair<size_t, std::vector<unsigned>>> described_;
  /// The first words of tensor maps, by object and offset. A map outlives the path that made it, since no
  /// launch can work without it. Zero where two differ.
  std::map<std::pair<ObjectId, uint64_t>, Term> tensorMaps_;
  std::map<const clang::VarDecl*, std::string> names_;
  uint64_t clock_ = 0;
};

} // namespace cudalint
