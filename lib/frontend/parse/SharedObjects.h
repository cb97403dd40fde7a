// nvcc allows a `__shared__` object whose class has a constructor, and never runs the constructor. Clang
// marks such a variable invalid, which ruins every use of it, and no option prevents that.
//
// Outside templates the mark is taken off again before the next statement is parsed. An instantiation offers
// no such moment, so in templates these variables pose as `__device__` ones until they are instantiated.
#pragma once

#include <clang/Basic/SourceLocation.h>

namespace clang {
class Decl;
class DeclContext;
class VarDecl;
} // namespace clang

namespace cudalint {

/// The variable of `context` that is named at `location`, if any.
clang::VarDecl* findVariable(const clang::DeclContext& context, clang::SourceLocation location);

/// Disguises the shared objects of the templates in a finished declaration, and restores those of an
/// instantiation.
void adjustSharedObjects(clang::Decl& declaration);

} // namespace cudalint
