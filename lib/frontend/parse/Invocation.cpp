#include "frontend/parse/Invocation.h"

#include "frontend/parse/SourceFiles.h"

#include <clang/Basic/OffloadArch.h>
#include <clang/Basic/Version.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <cerrno>
#include <set>

namespace cudalint {
namespace {

using Arguments = std::vector<std::string>;

constexpr llvm::StringLiteral precompiledName = "preamble.pch";
/// The release that the built-in declarations follow.
constexpr unsigned builtinVersion = 12080;

llvm::Expected<std::string> findResourceDirectory() {
  // An installation carries its own copy; a build tree uses that of the Clang it was built with.
  const std::string program = llvm::sys::fs::getMainExecutable(program_invocation_name, nullptr);
  const std::string installed = (llvm::sys::path::parent_path(program) + "/../lib/cudalint").str();
  for (const std::string& directory : {installed, std::string(CUDALINT_LLVM_LIBRARY_DIR)}) {
    const std::string candidate = directory + "/clang/" CLANG_VERSION_MAJOR_STRING;
    llvm::SmallString<128> resolved;
    if (llvm::sys::fs::exists(candidate + "/include/__clang_cuda_runtime_wrapper.h") &&
        !llvm::sys::fs::real_path(candidate, resolved))
      return resolved.str().str();
  }
  return llvm::createStringError("Clang's own headers are missing from " + installed +
                                 "; install cudalint again");
}

/// The newest architecture that Clang knows, up to the wanted one, with all of its features.
std::string clangArchitecture(unsigned wanted) {
  for (unsigned number = wanted; number >= 50; --number)
    for (const char* suffix : {"a", ""}) {
      std::string name = llvm::formatv("sm_{0}{1}", number, suffix);
      if (clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(name))) return name;
    }
  return "sm_50";
}

void addDeviceSide(Arguments& arguments, const CompileSetup& setup) {
  llvm::append_values(arguments, "-x", "cuda", "--cuda-device-only", "-nocudainc", "-nocudalib",
                      "--cuda-gpu-arch=" + clangArchitecture(setup.architecture.number),
                      // Keeps the driver from looking for a toolkit of its own.
                      ("--cuda-path=" + embeddedRoot).str(),
                      // Launches from device code.
                      "-fgpu-rdc",
                      // Selects __cudaPushCallConfiguration for `<<<>>>`, and enables every builtin.
                      "-Xclang", "-target-sdk-version=12.9", "--cuda-feature=+ptx88", "-Xclang",
                      "-fcuda-allow-variadic-functions");
}

/// Clang's own are those of the architecture that it was given, which may be another.
void addArchitectureMacros(Arguments& arguments, const CompileSetup& setup) {
  for (const llvm::StringRef macro :
       Architecture::named(clangArchitecture(setup.architecture.number)).value_or(Architecture()).macros())
    arguments.push_back(("-U" + macro.split('=').first).str());
  for (const std::string& macro : setup.architecture.macros())
    arguments.push_back("-D" + macro);
  std::set<unsigned> numbers{setup.architecture.number};
  for (const Architecture& compiled : setup.targets.architectures)
    numbers.insert(compiled.number);
  const auto values = llvm::map_range(numbers, [](unsigned number) { return std::to_string(number * 10); });
  llvm::append_values(arguments, "-U__CUDA_ARCH_LIST__", "-D__CUDA_ARCH_LIST__=" + llvm::join(values, ","));
}

void addNvccMacros(Arguments& arguments, unsigned version) {
  for (const char* prefix : {"__CUDACC_VER", "__CUDA_API_VER"}) {
    arguments.push_back(llvm::formatv("-D{0}_MAJOR__={1}", prefix, version / 1000));
    arguments.push_back(llvm::formatv("-D{0}_MINOR__={1}", prefix, version % 1000 / 10));
  }
  llvm::append_values(arguments, "-D__CUDACC_VER_BUILD__=0", "-DCUDA_DOUBLE_MATH_FUNCTIONS");
}

/// C++17 accepts older code, given the diagnostics that are off, and CUDA 13's libraries need it.
bool isOldStandard(llvm::StringRef flag) {
  return flag.starts_with("-std=") &&
         llvm::is_contained({"98", "03", "0x", "11", "1y", "14"}, flag.take_back(2));
}

/// Builds list the toolkit's directories themselves, which would put them ahead of their wrappers.
bool namesToolkit(llvm::StringRef flag, const CompileSetup& setup) {
  if (!setup.toolkit || !(flag.consume_front("-I") || flag.consume_front("-isystem"))) return false;
  return llvm::any_of(setup.toolkit->includeDirectories, [&](const std::string& directory) {
    return llvm::sys::fs::equivalent(flag, directory);
  });
}

std::string embedded(llvm::StringRef path) { return (embeddedRoot + path).str(); }

Arguments makeArguments(const CompileSetup& setup, const std::string& resourceDirectory) {
  Arguments arguments = {"/usr/bin/clang++",    "--no-default-config", "-resource-dir",  resourceDirectory,
                         "-fsyntax-only",       "-std=c++17",          "-fgnu-keywords", "-Wno-everything",
                         "-fno-spell-checking", "-ferror-limit=0"};
  addDeviceSide(arguments, setup);
  addArchitectureMacros(arguments, setup);
  addNvccMacros(arguments, setup.toolkit ? setup.toolkit->version : builtinVersion);
  llvm::append_values(arguments, "-include", embedded("compat/cudalint_thread_indices.h"), "-include",
                      embedded(setup.toolkit ? "compat/cudalint_toolkit.h" : "builtin/cudalint_prelude.h"),
                      "-include", embedded("compat/cudalint_dialect.h"));
  if (setup.isHostPass) llvm::append_values(arguments, "-include", embedded("compat/cudalint_host_pass.h"));
  for (const std::string& flag : setup.flags)
    if (!isOldStandard(flag) && !namesToolkit(flag, setup)) arguments.push_back(flag);
  // Asserts state facts.
  arguments.emplace_back("-UNDEBUG");
  llvm::append_values(arguments, "-isystem", embedded(setup.toolkit ? "compat/wrappers" : "builtin"));
  if (setup.toolkit)
    for (const std::string& directory : setup.toolkit->includeDirectories)
      llvm::append_values(arguments, "-isystem", directory);
  llvm::append_values(arguments, "-idirafter", embedded("fallback"), "-idirafter", embedded("standard"),
                      setup.file);
  return arguments;
}

void loadPreamble(clang::PreprocessorOptions& options) {
  options.ImplicitPCHInclude = embedded(precompiledName);
  // The cache has compared contents and looked for new headers, which is more than Clang would.
  options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
  options.AllowPCHWithCompilerErrors = true;
  // These came before the preamble's headers, which may have undone them.
  options.Macros.clear();
  options.Includes.clear();
}

} // namespace

llvm::Expected<Invocation> makeInvocation(const CompileSetup& setup, const Preamble* preamble, FileLog* log) {
  auto resourceDirectory = findResourceDirectory();
  if (!resourceDirectory) return resourceDirectory.takeError();
  std::vector<MemoryFile> others;
  if (preamble != nullptr)
    others = {{preamble->path, preamble->text}, {embedded(precompiledName), preamble->precompiled}};
  auto files = makeSourceFiles(setup, *resourceDirectory, others, log);
  if (const auto main = files->openFileForRead(setup.file); !main)
    return llvm::createFileError(setup.file, main.getError());

  const Arguments arguments = makeArguments(setup, *resourceDirectory);
  const auto words = llvm::map_to_vector(arguments, [](const std::string& word) { return word.c_str(); });
  clang::DiagnosticOptions diagnosticOptions;
  clang::TextDiagnosticBuffer messages;
  clang::CreateInvocationOptions creation;
  creation.VFS = files;
  creation.Diags = llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      clang::DiagnosticIDs::create(), diagnosticOptions, &messages, /*ShouldOwnClient=*/false);
  std::shared_ptr<clang::CompilerInvocation> options = clang::createInvocation(words, creation);
  if (messages.err_begin() != messages.err_end())
    return llvm::createStringError("bad compiler flags: " + messages.err_begin()->second);
  if (!options) return llvm::createStringError("Clang cannot parse " + setup.file + " with these flags");

  if (preamble != nullptr) loadPreamble(options->getPreprocessorOpts());
  options->getFrontendOpts().DisableFree = false;
  options->getFrontendOpts().SkipFunctionBodies = true;
  // With carets, Clang prints a count of the errors.
  options->getDiagnosticOpts().ShowCarets = false;
  return Invocation{std::move(options), std::move(files)};
}

} // namespace cudalint
