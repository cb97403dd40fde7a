// An API is modelled by a table that gives a small function for each name. To model one more function, add a
// row; for one more API, add a table and let ApiModels::call pick it.
#pragma once

#include "frontend/host/models/Inputs.h"
#include "frontend/host/models/Launches.h"
#include "frontend/host/models/Tensors.h"

#include <llvm/Support/GlobPattern.h>

namespace cudalint {

/// What a model can act on during one run.
struct ModelContext {
  HostMachine& machine;
  HostProgram& program;
  EventLog& events;
  DeviceContents& contents;
  LaunchRecorder& launches;
  TextInputs& inputs;
  Tensors& tensors;

  /// The host writes to a buffer, be it by a store of its own or in a library function.
  void noteWrite(const Value& address, const clang::Expr& site, llvm::StringRef function = {}) const {
    events.recordAccess(EventKind::HostWrite, address, site, function);
    contents.storeFromHost(address, {}, {});
  }
};

/// A call of a function that has a row.
struct ApiCall : HostCall {
  llvm::StringRef name;
};

/// No result leaves the call to the evaluator, like one that has no row.
using ApiResult = std::optional<Value>;

struct ApiRow {
  /// A glob, which may hold `{alternatives}`.
  llvm::StringLiteral names;
  /// The row is not for calls with fewer.
  unsigned leastArguments;
  ApiResult (*model)(const ModelContext&, const ApiCall&);
};

class ApiTable {
public:
  ApiTable(std::initializer_list<ApiRow> rows);

  /// Applies the first row that fits.
  ApiResult apply(const ModelContext& context, const ApiCall& call) const;

private:
  std::vector<std::pair<llvm::GlobPattern, ApiRow>> rows_;
};

/// The zero of a call's status, if it returns one.
ApiResult succeed(const ModelContext& context, const ApiCall& call);
/// Empty unless the expression names one.
std::string enumeratorIn(const clang::Expr& expression);

/// `cuTensorMapEncodeTiled`, which is known by its parameters since programs often call it through a pointer.
/// False for any other call.
bool encodeTensorMap(HostMachine& machine, const HostCall& call);

/// Gives the program a new allocation or handle, through the call's first argument.
Value handOut(const ModelContext& context, const ApiCall& call, BufferKind kind, const Value& bytes = {});
/// Gives the host a number through a pointer.
void answer(const ModelContext& context, const Value& address, const Term& number, clang::QualType type);

// CUDA's runtime. Every call succeeds, so that the error paths behind it fold away.
const ApiTable& cudaMemoryFunctions();
const ApiTable& cudaTransferFunctions();
const ApiTable& cudaStreamFunctions();
const ApiTable& cudaDeviceFunctions();
/// For calls whose arguments have escaped as to any other function, but which wait for nothing.
const ApiTable& unfollowedCudaFunctions();
const ApiTable& cudaLaunchFunctions();
const ApiTable& standardFunctions();
/// For `std::vector` and Thrust's vectors. In the tables of methods, `constructor` names any constructor.
const ApiTable& vectorMethods();
/// For iterators and smart pointers.
const ApiTable& pointerMethods();
const ApiTable& stringMethods();
/// Null unless the function is one of PyTorch's.
const ApiTable* torchTableFor(const clang::FunctionDecl& function);

} // namespace cudalint
