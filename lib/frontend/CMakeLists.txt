add_subdirectory(setup)
add_subdirectory(headers)
add_subdirectory(normalize)

# These folders include Clang's AST, which is slow to compile, so they share a precompiled header.
file(GLOB sources CONFIGURE_DEPENDS *.cpp parse/*.cpp configure/*.cpp lower/*.cpp host/*.cpp host/*/*.cpp index/*.cpp)
add_library(cudalint_frontend STATIC ${sources} parse/ParsedUnit.h)
target_link_libraries(cudalint_frontend PUBLIC cudalint_model cudalint_support cudalint_setup cudalint_headers cudalint_normalize external_clang)
target_precompile_headers(cudalint_frontend PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h> <clang/AST/DynamicRecursiveASTVisitor.h>
  <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h> <clang/Frontend/CompilerInstance.h>
  <llvm/IR/Module.h> <llvm/Support/FormatVariadic.h>)
target_compile_definitions(cudalint_frontend PRIVATE CUDALINT_LLVM_LIBRARY_DIR="${LLVM_LIBRARY_DIR}")
