#pragma once

#include "frontend/host/models/ApiTable.h"
#include "frontend/host/models/Products.h"

namespace cudalint {

/// The evaluator's environment for one run: hands each call to its API's table, and knows the conventions of
/// the libraries that have none.
class ApiModels final : public HostEnvironment {
public:
  ApiModels(HostMachine& machine, HostProgram& program, EntryMode mode, const TensorUsages& expected);

  HostTrace finish(const clang::FunctionDecl& entry);
  const TensorUsages& tensorUsages() const { return tensorUsages_; }

  std::optional<Value> call(const HostCall& call) override;
  void launch(const KernelCall& call) override;
  void onRead(const Value& address, const clang::Expr& place) override;
  void onWrite(const Value& address, const Value& value, const clang::Expr& place) override;
  void onProduct(const Term& product, const clang::Expr& site) override { products_.note(product, site); }
  void onEscape(const Value& pointer, clang::QualType pointee, const clang::Expr& site) override;
  std::optional<Value> onUnfollowedCall(const HostCall& call) override;
  void onLostCode() override { events_.recordUnseen(EventKind::LostCode); }
  SymbolOrigin originOfOutputs(const clang::FunctionDecl* function) const override;
  void describe(const clang::VarDecl& variable, Object& object) const override;
  bool isFixed(const clang::VarDecl& variable) const override;
  bool callsBack(const HostCall& call) const override;
  bool isWorthFollowing(const clang::FunctionDecl& definition) const override;
  bool matters(const clang::FunctionDecl& function) const override {
    return program_.graph.usesGpu(function);
  }
  bool matters(const clang::Stmt& loop) const override { return program_.graph.usesGpu(loop); }
  unsigned effects() const override { return events_.gpuEvents(); }
  void inLaterTurns(bool isExact, llvm::function_ref<void()> run) override;
  bool tryLaterTurn(llvm::function_ref<bool()> run) override;

private:
  ModelContext context() { return {machine_, program_, events_, contents_, launches_, inputs_, tensors_}; }
  bool isPoll(const clang::FunctionDecl* function) const;
  llvm::SmallVector<const ApiTable*> tablesFor(const clang::FunctionDecl& function) const;

  HostMachine& machine_;
  HostProgram& program_;
  EventLog events_;
  DeviceContents contents_;
  LaunchRecorder launches_;
  TextInputs inputs_;
  TensorUsages tensorUsages_;
  Tensors tensors_;
  ProductLog products_;
};

} // namespace cudalint
