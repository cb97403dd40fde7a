#pragma once

#include "frontend/host/models/DeviceContents.h"
#include "frontend/host/models/EventLog.h"

namespace cudalint {

/// Turns each launch, however it is spelled, into a Launch of the model and its event.
class LaunchRecorder {
public:
  using ArgumentSource = llvm::function_ref<Value(const clang::ParmVarDecl&)>;

  LaunchRecorder(HostMachine& machine, HostProgram& program, EntryMode mode, EventLog& events,
                 DeviceContents& contents)
      : machine_(machine), program_(program), mode_(mode), events_(events), contents_(contents) {}

  void launch(const KernelCall& call, ArgumentSource argumentFor);
  void allowSharedBytes(const clang::FunctionDecl& kernel, const Term& bytes);
  /// Runs code in which variables have lost their values, and a launch that was seen before tells nothing.
  void keepingOnlyNew(llvm::function_ref<void()> run);

private:
  bool isWanted(const clang::CallExpr& site, unsigned kernel);
  /// False if the launch is left out.
  bool record(const KernelCall& call, Launch& launch);
  Launch describe(const KernelCall& call, const clang::FunctionDecl& kernel, unsigned index,
                  llvm::ArrayRef<Term> facts, llvm::ArrayRef<Value> arguments);
  void addArgument(Launch& launch, unsigned parameter, unsigned offset, const Value& value);
  void applyWrites(const clang::FunctionDecl& kernel, llvm::ArrayRef<Value> arguments);

  HostMachine& machine_;
  HostProgram& program_;
  EntryMode mode_;
  EventLog& events_;
  DeviceContents& contents_;
  std::map<const clang::Decl*, Term> sharedBytesAllowed_;
  /// The kernel, place and callers of each launch that has lost conditions.
  std::set<std::tuple<unsigned, Position, std::vector<Position>>> trimmed_;
  bool keepsOnlyNew_ = false;
};

} // namespace cudalint
