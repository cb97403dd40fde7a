#include "frontend/host/Layout.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>

namespace cudalint {
namespace {

constexpr unsigned kMostScalars = 256;
constexpr unsigned kMostElements = 16;
constexpr unsigned kStandInFieldBytes = 1U << 20;

bool hasLayout(const clang::RecordDecl* record) {
  record = record ? record->getDefinition() : nullptr;
  return record && !record->isInvalidDecl() && record->isCompleteDefinition() && !record->isDependentType();
}

unsigned inheritedFieldCount(const clang::CXXRecordDecl* record) {
  if (!record || !record->hasDefinition()) return 0;
  unsigned count = 0;
  for (const clang::CXXBaseSpecifier& specifier : record->bases())
    if (const clang::CXXRecordDecl* base = specifier.getType()->getAsCXXRecordDecl())
      count += inheritedFieldCount(base) + std::distance(base->field_begin(), base->field_end());
  return count;
}

// A class that a missing header breaks has no layout, but its members still must not share a place.
unsigned standInOffsetOf(const clang::ValueDecl& member) {
  const auto* field = llvm::dyn_cast<clang::FieldDecl>(&member);
  if (!field) return 0;
  const unsigned inherited = inheritedFieldCount(llvm::dyn_cast<clang::CXXRecordDecl>(field->getParent()));
  return (inherited + field->getFieldIndex() + 1) * kStandInFieldBytes;
}

void collectScalars(const ScalarMember& whole, const clang::ASTContext& context,
                    std::vector<ScalarMember>& scalars) {
  if (scalars.size() >= kMostScalars) return;
  if (const clang::ConstantArrayType* array = context.getAsConstantArrayType(whole.type)) {
    const unsigned stride = byteSizeOf(array->getElementType(), context);
    for (unsigned index = 0; index < std::min<uint64_t>(array->getZExtSize(), kMostElements); ++index)
      collectScalars({whole.offset + index * stride, array->getElementType(),
                      whole.path + "[" + std::to_string(index) + "]"},
                     context, scalars);
    return;
  }
  const clang::CXXRecordDecl* record = whole.type->getAsCXXRecordDecl();
  if (!record) {
    if (whole.type->isScalarType() || whole.type->isReferenceType()) scalars.push_back(whole);
    return;
  }
  if (!hasLayout(record)) return;
  if (isVector(record)) {
    scalars.push_back({whole.offset, context.VoidPtrTy, whole.path});
    scalars.push_back({whole.offset + kVectorSizeOffset, context.getSizeType(), whole.path + ".size()"});
    return;
  }
  for (const clang::CXXBaseSpecifier& base : record->bases())
    if (!base.isVirtual())
      collectScalars(
          {whole.offset + byteOffsetOfBase(whole.type, base.getType()), base.getType(), whole.path}, context,
          scalars);
  for (const clang::FieldDecl* field : record->fields()) {
    if (field->isBitField()) continue;
    std::string name = field->getNameAsString();
    if (record->isLambda() && field->getFieldIndex() < record->capture_size())
      if (const clang::LambdaCapture* capture = record->getCapture(field->getFieldIndex());
          capture->capturesVariable())
        name = capture->getCapturedVar()->getNameAsString();
    collectScalars({whole.offset + byteOffsetOf(*field), field->getType(),
                    name.empty() ? whole.path : whole.path + "." + name},
                   context, scalars);
    if (record->isUnion()) break;
  }
}

} // namespace

unsigned byteSizeOf(clang::QualType type, const clang::ASTContext& context) {
  if (type.isNull() || type->isDependentType() || type->containsErrors() || type->isIncompleteType() ||
      type->isFunctionType() || type->isUndeducedType() || type->isPlaceholderType() ||
      !type->isConstantSizeType())
    return 0;
  const clang::RecordDecl* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (!record) return context.getTypeSizeInChars(type).getQuantity();
  return hasLayout(record) ? record->getASTContext().getTypeSizeInChars(type).getQuantity() : 0;
}

unsigned byteOffsetOf(const clang::ValueDecl& field) {
  if (field.isInvalidDecl() || !hasLayout(llvm::dyn_cast<clang::RecordDecl>(field.getDeclContext())))
    return standInOffsetOf(field);
  return field.getASTContext().getFieldOffset(&field) / 8;
}

unsigned byteOffsetOfBase(clang::QualType derived, clang::QualType base) {
  const clang::CXXRecordDecl* record = derived->getAsCXXRecordDecl();
  const clang::CXXRecordDecl* part = base->getAsCXXRecordDecl();
  if (!hasLayout(record) || !hasLayout(part)) return 0;
  const clang::ASTContext& context = record->getASTContext();
  for (const clang::CXXBaseSpecifier& each : record->bases())
    if (!each.isVirtual() && context.hasSameUnqualifiedType(each.getType(), base))
      return context.getASTRecordLayout(record).getBaseClassOffset(part).getQuantity();
  return 0;
}

bool isVector(const clang::CXXRecordDecl* record) {
  if (!record || !record->getIdentifier()) return false;
  const llvm::StringRef name = record->getName();
  if (name == "vector") return record->isInStdNamespace();
  return (name == "device_vector" || name == "host_vector" || name == "vector_base") &&
         llvm::StringRef(record->getQualifiedNameAsString()).starts_with("thrust::");
}

clang::QualType templateArgumentOf(clang::QualType type, unsigned index) {
  const auto* instance =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!instance || index >= instance->getTemplateArgs().size()) return {};
  const clang::TemplateArgument& argument = instance->getTemplateArgs()[index];
  return argument.getKind() == clang::TemplateArgument::Type ? argument.getAsType() : clang::QualType();
}

std::vector<ScalarMember> scalarsOf(clang::QualType type, const clang::ASTContext& context) {
  std::vector<ScalarMember> scalars;
  if (!type.isNull() && !type->isDependentType()) collectScalars({0, type, ""}, context, scalars);
  return scalars;
}

} // namespace cudalint
