// Sizes and scalar members of C++ types, safe to ask of types that a compile error has left broken. A type
// may be of another unit than the context.
#pragma once

#include <clang/AST/ASTContext.h>

namespace cudalint {

/// Zero for a type that has no known size.
unsigned byteSizeOf(clang::QualType type, const clang::ASTContext& context);

/// Zero if the record is broken.
unsigned byteOffsetOf(const clang::ValueDecl& field);
unsigned byteOffsetOfBase(clang::QualType derived, clang::QualType base);

/// `std::vector` and Thrust's vectors are modelled as a data pointer followed by an element count.
inline constexpr unsigned kVectorSizeOffset = 8;
bool isVector(const clang::CXXRecordDecl* record);

/// Null unless the type is an instance of a class template, and that argument is a type.
clang::QualType templateArgumentOf(clang::QualType type, unsigned index);

struct ScalarMember {
  unsigned offset = 0;
  clang::QualType type;
  /// `.size[2]`; empty for a type that is a scalar itself.
  std::string path;
};

/// The first few hundred scalars of a type, and of an array its first elements only.
std::vector<ScalarMember> scalarsOf(clang::QualType type, const clang::ASTContext& context);

} // namespace cudalint
