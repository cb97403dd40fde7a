// A toolkit is known by its headers alone, since no program may be run. They lie in one of these layouts:
//
//   NVIDIA's, Debian's   ROOT/include
//   conda's              ROOT/targets/x86_64-linux/include
//   pip's, CUDA 13       ROOT/lib/python3.N/site-packages/nvidia/cu13/include
//   pip's, CUDA 12       ROOT/lib/python3.N/site-packages/nvidia/*/include, a directory per package
#include "frontend/setup/ToolkitSearch.h"

#include "frontend/setup/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include <algorithm>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr unsigned kOldestVersion = 12000;
constexpr llvm::StringLiteral kUsingBuiltIns = "; using the built-in declarations";

bool hasRuntimeHeaders(llvm::StringRef directory) {
  return fs::exists(directory + "/cuda_runtime_api.h") && fs::exists(directory + "/driver_types.h");
}

unsigned versionIn(llvm::StringRef directory) {
  const auto header = llvm::MemoryBuffer::getFile(directory + "/cuda_runtime_api.h");
  if (!header) return 0;
  llvm::StringRef value = (*header)->getBuffer().split("#define CUDART_VERSION").second.ltrim();
  unsigned version = 0;
  return value.consumeInteger(10, version) ? 0 : version;
}

std::optional<Toolkit> toolkitWith(llvm::StringRef root, const std::string& headers) {
  if (!hasRuntimeHeaders(headers)) return std::nullopt;
  Toolkit toolkit{root.str(), {headers}, versionIn(headers)};
  if (fs::is_directory(headers + "/cccl")) toolkit.includeDirectories.push_back(headers + "/cccl");
  return toolkit;
}

std::optional<Toolkit> pipToolkitIn(const std::string& nvidia) {
  for (const std::string& release : entriesStartingWith(nvidia, "cu1"))
    if (auto toolkit = toolkitWith(release, release + "/include")) return toolkit;
  auto toolkit = toolkitWith(nvidia + "/cuda_nvcc", nvidia + "/cuda_runtime/include");
  if (!toolkit) return std::nullopt;
  for (const std::string& package : entriesStartingWith(nvidia, ""))
    if (path::filename(package) != "cuda_runtime" && fs::is_directory(package + "/include"))
      toolkit->includeDirectories.push_back(package + "/include");
  return toolkit;
}

std::optional<Toolkit> pipToolkitAt(const std::string& root) {
  std::vector<std::string> places{root, root + "/nvidia"};
  for (const std::string& python : entriesStartingWith(root + "/lib", "python3"))
    llvm::append_values(places, python + "/site-packages/nvidia", python + "/dist-packages/nvidia");
  for (const std::string& place : places)
    if (auto toolkit = pipToolkitIn(place)) return toolkit;
  return std::nullopt;
}

std::optional<Toolkit> toolkitAt(const std::string& root) {
  const std::string parent = path::parent_path(root).str();
  if (llvm::is_contained({"cuda_runtime", "cuda_nvcc"}, path::filename(root))) return pipToolkitIn(parent);
  if (auto toolkit = toolkitWith(root, root + "/include")) return toolkit;
  for (const std::string& target : entriesStartingWith(root + "/targets", ""))
    if (auto toolkit = toolkitWith(root, target + "/include")) return toolkit;
  if (auto toolkit = toolkitWith(parent, root)) return toolkit;
  return pipToolkitAt(root);
}

/// Why Clang cannot parse with it, if so.
std::optional<std::string> flawOf(const Toolkit& toolkit) {
  const std::string subject = "the CUDA toolkit in " + toolkit.includeDirectories.front();
  if (toolkit.version == 0) return subject + " states no version";
  if (toolkit.version < kOldestVersion)
    return llvm::formatv("{0} is version {1}.{2}, and {3} or later is needed", subject,
                         toolkit.version / 1000, toolkit.version % 1000 / 10, kOldestVersion / 1000)
        .str();
  // Package managers split a toolkit up; these stand for the runtime, the compiler's headers and CCCL.
  for (const char* header : {"cuda.h", "cuda_runtime.h", "crt/host_config.h", "nv/target"}) {
    const auto holdsIt = [&](llvm::StringRef directory) { return fs::exists(directory + "/" + header); };
    if (llvm::none_of(toolkit.includeDirectories, holdsIt)) return subject + " lacks " + header;
  }
  return std::nullopt;
}

ToolkitChoice choose(Toolkit toolkit, std::vector<std::string> remarks) {
  llvm::erase(toolkit.includeDirectories, "/usr/include");
  return {std::move(toolkit), std::move(remarks)};
}

std::string environment(llvm::StringRef name) { return llvm::sys::Process::GetEnv(name).value_or(""); }

std::string rootOnPath(llvm::StringRef program) {
  const auto found = llvm::sys::findProgramByName(program);
  if (!found) return "";
  // A virtual environment's python is a link to the system's, so that one is not followed.
  return program == "nvcc" ? toolkitRootOf(absolutePath(*found))
                           : resolvePath(path::parent_path(*found), "..");
}

std::vector<std::string> likelyRoots(llvm::StringRef buildRoot) {
  std::vector<std::string> roots{
      buildRoot.str(),   rootOnPath("nvcc"), environment("CONDA_PREFIX"), environment("VIRTUAL_ENV"),
      "/usr/local/cuda", "/opt/cuda"};
  std::vector<std::string> versioned = entriesStartingWith("/usr/local", "cuda-");
  std::ranges::sort(versioned, [](llvm::StringRef a, llvm::StringRef b) { return a.compare_numeric(b) > 0; });
  llvm::append_range(roots, versioned);
  llvm::append_values(roots, "/usr", rootOnPath("python3"), "/usr/local", environment("HOME") + "/.local");
  llvm::erase(roots, "");
  return roots;
}

} // namespace

llvm::Expected<ToolkitChoice> toolkitNamed(llvm::StringRef cudaPath) {
  if (cudaPath == "none") return ToolkitChoice{};
  const std::string root = absolutePath(cudaPath);
  std::optional<Toolkit> toolkit = toolkitAt(root);
  if (!toolkit) {
    const char* cause = fs::is_directory(root)
                            ? "no CUDA toolkit is there (include/cuda_runtime_api.h is missing)"
                            : "no such directory";
    return llvm::createStringError("--cuda-path " + cudaPath + ": " + cause +
                                   "; name a toolkit, or 'none' for the built-in declarations");
  }
  if (const auto flaw = flawOf(*toolkit)) return ToolkitChoice{std::nullopt, {*flaw + kUsingBuiltIns.str()}};
  return choose(std::move(*toolkit), {});
}

ToolkitChoice searchToolkit(llvm::StringRef buildRoot) {
  ToolkitChoice choice;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    const std::string root = environment(variable);
    if (root.empty()) continue;
    std::optional<Toolkit> toolkit = toolkitAt(absolutePath(root));
    const auto flaw = toolkit ? flawOf(*toolkit) : "no CUDA toolkit is in " + root;
    if (!flaw) return choose(std::move(*toolkit), choice.remarks);
    choice.remarks.push_back(llvm::formatv("ignoring {0}: {1}", variable, *flaw));
  }

  std::optional<std::string> firstFlaw;
  for (const std::string& root : likelyRoots(buildRoot)) {
    std::optional<Toolkit> toolkit = toolkitAt(absolutePath(root));
    if (!toolkit) continue;
    const auto flaw = flawOf(*toolkit);
    if (!flaw) return choose(std::move(*toolkit), choice.remarks);
    if (!firstFlaw) firstFlaw = flaw;
  }
  if (firstFlaw) choice.remarks.push_back(*firstFlaw + kUsingBuiltIns.str());
  return choice;
}

std::string toolkitRootOf(llvm::StringRef nvcc) {
  return path::parent_path(path::parent_path(canonicalPath(nvcc))).str();
}

bool isToolkitIncludeDirectory(llvm::StringRef directory) {
  return hasRuntimeHeaders(path::filename(directory) == "cccl" ? path::parent_path(directory) : directory);
}

} // namespace cudalint
