// nvcc hands its arguments to a shell, so nothing that a repository chose may be among them. The source is
// reached through an #include in a scratch file, and the flags through a response file that only the host
// preprocessor reads. That also keeps nvcc from splitting them at commas.
#include "driver/Resources.h"

#include "frontend/setup/SourceText.h"
#include "frontend/setup/ToolkitSearch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <filesystem>

namespace cudalint {
namespace {

struct NvccInput {
  std::string source;
  std::string responseFile;
  std::string standard = "-std=c++17";
};

std::string quotedLine(llvm::StringRef word) {
  std::string line = "\"";
  for (const char c : word) {
    if (c == '"' || c == '\\') line += '\\';
    line += c;
  }
  return line + "\"\n";
}

std::string includeLine(llvm::StringRef file) { return "#include \"" + file.str() + "\"\n"; }

NvccInput inputFor(const CompileSetup& setup) {
  NvccInput input;
  input.responseFile = quotedLine("-iquote" + llvm::sys::path::parent_path(setup.file).str());
  for (llvm::StringRef flag : setup.flags) {
    if (flag.consume_front("-include")) {
      input.source += includeLine(flag);
    } else if (!flag.starts_with("-std=")) {
      input.responseFile += quotedLine(flag);
    } else {
      // nvcc knows these alone, and no GNU dialects.
      for (const std::string year : {"11", "14", "17", "20"})
        if (flag.ends_with(year)) input.standard = "-std=c++" + year;
    }
  }
  input.source += setup.contents ? "#line 1 " + quotedLine(setup.file) + decodeSource(*setup.contents)
                                 : includeLine(setup.file);
  return input;
}

llvm::Error writeFile(llvm::StringRef file, llvm::StringRef text) {
  return llvm::writeToOutput(file, [&](llvm::raw_ostream& out) {
    out << text;
    return llvm::Error::success();
  });
}

std::string firstComplaint(llvm::StringRef log) {
  for (const llvm::StringRef line : llvm::split(log, '\n'))
    if (line.contains("error") || line.contains("fatal")) return line.trim().str();
  return log.trim().split('\n').first.str();
}

/// Sets `number` if `pattern`, whose one group is a number, occurs in `line`.
void readNumber(llvm::StringRef line, llvm::StringRef pattern, unsigned& number) {
  llvm::SmallVector<llvm::StringRef, 2> groups;
  if (llvm::Regex(pattern).match(line, &groups)) llvm::to_integer(groups[1], number, /*Base=*/10);
}

} // namespace

llvm::Expected<std::string> findNvcc(llvm::StringRef cudaPath) {
  llvm::Expected<ToolkitChoice> choice =
      cudaPath.empty() ? searchToolkit(/*buildRoot=*/"") : toolkitNamed(cudaPath);
  if (!choice) return choice.takeError();
  if (!choice->toolkit)
    return llvm::createStringError("--resources needs a toolkit; name one with --cuda-path");
  const std::string nvcc = choice->toolkit->root + "/bin/nvcc";
  if (!llvm::sys::fs::can_execute(nvcc)) return llvm::createStringError("the toolkit lacks " + nvcc);
  return nvcc;
}

llvm::Expected<ResourceTable> measureResources(llvm::StringRef nvcc, const CompileSetup& setup) {
  llvm::SmallString<128> scratch;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("cudalint", scratch))
    return llvm::createStringError("cannot make a temporary directory: " + error.message());
  const llvm::scope_exit cleanUp([&] {
    std::error_code ignored;
    std::filesystem::remove_all(scratch.c_str(), ignored);
  });
  const std::string stem = scratch.str().str() + "/unit";
  const std::string source = stem + ".cu";
  const std::string logFile = stem + ".log";

  const NvccInput input = inputFor(setup);
  if (llvm::Error error = writeFile(source, input.source)) return error;
  if (llvm::Error error = writeFile(stem + ".rsp", input.responseFile)) return error;

  const std::vector<std::string> words{nvcc.str(),
                                       "-cubin",
                                       "-Xptxas=-v",
                                       "-w",
                                       "--expt-relaxed-constexpr",
                                       "--extended-lambda",
                                       "-arch=" + setup.architecture.str(),
                                       input.standard,
                                       "-Xcompiler=@" + stem + ".rsp",
                                       "-o",
                                       stem + ".cubin",
                                       source};
  const std::array<std::optional<llvm::StringRef>, 3> redirects{"", logFile, logFile};
  std::string cause;
  const int status = llvm::sys::ExecuteAndWait(nvcc, llvm::to_vector_of<llvm::StringRef>(words), std::nullopt,
                                               redirects, /*SecondsToWait=*/0, /*MemoryLimit=*/0, &cause);
  if (status < 0) return llvm::createStringError("cannot run '" + nvcc + "': " + cause);

  const auto log = llvm::MemoryBuffer::getFile(logFile);
  if (!log) return llvm::createFileError(logFile, log.getError());
  if (status != 0) return llvm::createStringError("nvcc failed: " + firstComplaint((*log)->getBuffer()));
  return parsePtxasLog((*log)->getBuffer());
}

ResourceTable parsePtxasLog(llvm::StringRef log) {
  ResourceTable table;
  llvm::StringRef kernel;
  // Functions that were not inlined have properties too, which are not their caller's.
  llvm::StringRef described;
  for (const llvm::StringRef line : llvm::split(log, '\n')) {
    if (const auto rest = line.split("Compiling entry function '").second; !rest.empty())
      kernel = described = rest.split('\'').first;
    if (const auto rest = line.split("Function properties for ").second; !rest.empty())
      described = rest.trim();
    if (kernel.empty()) continue;

    KernelResources& resources = table[kernel.str()];
    readNumber(line, "Used ([0-9]+) registers", resources.registers);
    if (described != kernel) continue;
    readNumber(line, "([0-9]+) bytes stack frame", resources.stackBytes);
    readNumber(line, "([0-9]+) bytes spill stores", resources.spillStoreBytes);
    readNumber(line, "([0-9]+) bytes spill loads", resources.spillLoadBytes);
  }
  return table;
}

std::optional<KernelResources> findResources(const ResourceTable& table, llvm::StringRef clangName) {
  if (table.empty()) return std::nullopt;
  // Clang makes the name of a kernel with internal linkage unique by this suffix.
  const std::string wanted = llvm::demangle(clangName.split("__intern__").first);
  for (const auto& [nvccName, resources] : table)
    if (llvm::demangle(nvccName) == wanted) return resources;
  return std::nullopt;
}

} // namespace cudalint
