#pragma once

#include "frontend/parse/ParsedUnit.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
class FunctionTemplateDecl;
class OverloadExpr;
} // namespace clang

namespace cudalint {

/// A use of a function template that Clang did not resolve: it is in a template, or in faulty code.
struct TemplateMention {
  const clang::OverloadExpr* expression = nullptr;
  /// The outermost function around it, if any.
  const clang::FunctionDecl* function = nullptr;
};

/// What one walk over the user's code finds, in source order.
struct Survey {
  /// Definitions as written: plain kernels, explicit specializations and the patterns of templates.
  std::vector<const clang::FunctionDecl*> kernels;
  std::vector<const clang::FunctionDecl*> deviceFunctions;
  std::vector<const clang::CXXRecordDecl*> classes;
  /// By canonical declaration.
  llvm::DenseMap<const clang::FunctionTemplateDecl*, std::vector<TemplateMention>> mentions;
  /// Instantiations that were asked for only with a type that Clang, not knowing it, replaced by `int`.
  llvm::DenseSet<const clang::FunctionDecl*> misrecovered;
};

Survey surveyUserCode(ParsedUnit& unit);

} // namespace cudalint
