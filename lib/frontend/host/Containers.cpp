// Iterators, smart pointers and algorithms of the C++ library, as far as buffers pass through them. An
// iterator and a smart pointer are each modelled as the pointer that they start with.
#include "frontend/host/Interpreter.h"
#include "frontend/host/Layout.h"

#include <llvm/ADT/StringSwitch.h>

namespace cudalint {

std::optional<Value> Interpreter::callPointerLike(const clang::CXXMethodDecl& method, const clang::Expr& site,
                                                  const Value& self, Arguments arguments) {
  const clang::CXXRecordDecl& owner = *method.getParent();
  const bool isPointerLike =
      owner.getIdentifier() && (owner.getName() == "unique_ptr" || owner.getName() == "__normal_iterator");
  if (!isPointerLike || !self.isAddress() || unit_.isUserCode(owner.getLocation())) return std::nullopt;
  const std::string name = method.getNameAsString();
  if (llvm::isa<clang::CXXConstructorDecl>(method) || name == "reset") {
    const bool takesPointer = !arguments.empty() && method.getParamDecl(0)->getType()->isPointerType();
    store_.store(state_, self,
                 takesPointer ? labelled(arguments[0], store_[self.object].buffer.name) : Value{},
                 context_.VoidPtrTy);
    return Value{};
  }

  Value pointer = labelled(store_.load(state_, self, context_.VoidPtrTy, store_[self.object].buffer.name),
                           store_[self.object].buffer.name);
  if (llvm::is_contained({"get", "release", "operator*", "operator->"}, name)) return pointer;
  if (name == "operator[]" && arguments[0].isInteger())
    return pointer.advanced(arguments[0].term.resized(64, true) *
                            Term::constant(byteSizeOf(site.getType(), context_), 64));
  if (name != "operator++") return std::nullopt;
  const clang::QualType element = templateArgumentOf(method.getFunctionObjectParameterType(), 0);
  store_.store(state_, self,
               pointer.advanced(byteSizeOf(element.isNull() ? element : element->getPointeeType(), context_)),
               context_.VoidPtrTy);
  return self;
}

std::optional<Value> Interpreter::callAlgorithm(llvm::StringRef name, const clang::CallExpr& call,
                                                Arguments arguments) {
  if (name == "make_unique") {
    const clang::QualType owned = templateArgumentOf(call.getType(), 0);
    if (owned.isNull() || !owned->isArrayType()) return std::nullopt;
    const Term elementBytes =
        Term::constant(byteSizeOf(context_.getAsArrayType(owned)->getElementType(), context_), 64);
    const Value bytes = arguments[0].isInteger() ? Value::integer(arguments[0].term * elementBytes) : Value{};
    return Value{.kind = Value::Kind::Aggregate, .members = {{0, allocate(BufferKind::Host, bytes, call)}}};
  }
  const auto kind =
      llvm::StringSwitch<std::optional<EventKind>>(name)
          .Cases({"fill", "fill_n", "iota", "generate", "generate_n"}, EventKind::HostWrite)
          .Cases({"accumulate", "equal", "copy", "copy_n", "max_element", "min_element"}, EventKind::HostRead)
          .Cases({"all_of", "any_of", "none_of", "count", "count_if", "sort", "is_sorted"},
                 EventKind::HostRead)
          .Default(std::nullopt);
  if (kind && call.getDirectCallee() && call.getDirectCallee()->isInStdNamespace())
    recordHostAccess(*kind, arguments[0].members.empty() ? arguments[0] : arguments[0].memberAt(0),
                     *call.getArg(0), name);
  return std::nullopt;
}

} // namespace cudalint
