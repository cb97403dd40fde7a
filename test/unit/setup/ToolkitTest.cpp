#include "ScratchProject.h"

#include <cstdlib>
#include <map>

namespace cudalint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class ToolkitTest : public ScratchProject {
protected:
  void SetUp() override {
    ScratchProject::SetUp();
    write("a.cu");
    options.cudaPath.clear();
    for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV", "PATH"}) {
      const char* value = std::getenv(name);
      environment_[name] = value ? std::optional<std::string>(value) : std::nullopt;
      unsetenv(name);
    }
  }
  void TearDown() override {
    for (const auto& [name, value] : environment_)
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    ScratchProject::TearDown();
  }

  void setVariable(const char* name, llvm::StringRef value) const { setenv(name, expand(value).c_str(), 1); }

  void writeRuntime(const std::string& directory, unsigned version) const {
    write(directory + "/cuda_runtime_api.h", "#define CUDART_VERSION  " + std::to_string(version) + "\n");
    for (const char* header : {"/cuda.h", "/cuda_runtime.h", "/driver_types.h"})
      write(directory + header);
  }
  void writeHeaders(const std::string& directory, unsigned version = 12040) const {
    writeRuntime(directory, version);
    write(directory + "/crt/host_config.h");
    write(directory + (version >= 13000 ? "/cccl/nv/target" : "/nv/target"));
  }

  std::string found() const {
    const std::optional<Toolkit> toolkit = setupOf("a.cu").toolkit;
    if (!toolkit) return "built-in";
    return shorten(std::to_string(toolkit->version) + " " + llvm::join(toolkit->includeDirectories, " "));
  }
  std::string foundAt(llvm::StringRef cudaPath) {
    options.cudaPath = expand(cudaPath);
    return found();
  }

private:
  std::map<std::string, std::optional<std::string>> environment_;
};

TEST_F(ToolkitTest, KnowsEachLayout) {
  writeHeaders("cuda/include", 13000);
  EXPECT_EQ(foundAt("$/cuda"), "13000 $/cuda/include $/cuda/include/cccl");
  EXPECT_EQ(foundAt("$/cuda/include/"), "13000 $/cuda/include $/cuda/include/cccl");
  writeHeaders("conda/targets/x86_64-linux/include");
  EXPECT_EQ(foundAt("$/conda"), "12040 $/conda/targets/x86_64-linux/include");
  writeHeaders("v/lib/python3.12/site-packages/nvidia/cu13/include", 13010);
  EXPECT_THAT(foundAt("$/v"),
              testing::StartsWith("13010 $/v/lib/python3.12/site-packages/nvidia/cu13/include "));
  writeRuntime("nvidia/cuda_runtime/include", 12080);
  write("nvidia/cuda_nvcc/include/crt/host_config.h");
  write("nvidia/cuda_cccl/include/nv/target");
  EXPECT_EQ(foundAt("$/nvidia/cuda_runtime"),
            "12080 $/nvidia/cuda_runtime/include $/nvidia/cuda_cccl/include $/nvidia/cuda_nvcc/include");
  EXPECT_EQ(foundAt("none"), "built-in");
}

TEST_F(ToolkitTest, AWrongPathIsAnError) {
  options.cudaPath = root + "/gone";
  EXPECT_THAT(refusal(), HasSubstr("--cuda-path $/gone: no such directory"));
  options.cudaPath = root;
  EXPECT_THAT(refusal(), HasSubstr("--cuda-path $: no CUDA toolkit is there"));
}

TEST_F(ToolkitTest, AnUnusableOneGivesWayToTheBuiltIns) {
  writeHeaders("old/include", 10020);
  EXPECT_EQ(foundAt("$/old"), "built-in");
  EXPECT_THAT(plan({"a.cu"}).remarks, ElementsAre(HasSubstr("is version 10.2, and 12 or later is needed")));
  writeRuntime("part/include", 12040);
  EXPECT_EQ(foundAt("$/part"), "built-in");
  EXPECT_THAT(plan({"a.cu"}).remarks, ElementsAre(HasSubstr("lacks crt/host_config.h")));
}

TEST_F(ToolkitTest, SearchesInOrder) {
  for (const std::string name : {"venv", "conda", "path", "db", "cuda_path", "cuda_home"})
    writeHeaders(name + "/include");
  setVariable("VIRTUAL_ENV", "$/venv");
  EXPECT_EQ(found(), "12040 $/venv/include");
  setVariable("CONDA_PREFIX", "$/conda");
  EXPECT_EQ(found(), "12040 $/conda/include");
  write("path/bin/nvcc");
  ASSERT_FALSE(llvm::sys::fs::setPermissions(root + "/path/bin/nvcc", llvm::sys::fs::owner_all));
  setVariable("PATH", "$/path/bin");
  EXPECT_EQ(found(), "12040 $/path/include");
  write("compile_commands.json",
        R"([{"directory": "$", "file": "a.cu", "command": "$/db/bin/nvcc -I$/db/include"}])");
  EXPECT_EQ(found(), "12040 $/db/include");
  setVariable("CUDA_PATH", "$/cuda_path");
  EXPECT_EQ(found(), "12040 $/cuda_path/include");
  setVariable("CUDA_HOME", "$/cuda_home");
  EXPECT_EQ(found(), "12040 $/cuda_home/include");
  EXPECT_THAT(setupOf("a.cu").flags, IsEmpty()) << "the headers of two toolkits would mix";
}

TEST_F(ToolkitTest, AStaleVariableGetsARemark) {
  writeHeaders("cuda/include");
  setVariable("CUDA_HOME", "$/gone");
  setVariable("CUDA_PATH", "$/cuda");
  EXPECT_EQ(found(), "12040 $/cuda/include");
  EXPECT_THAT(plan({"a.cu"}).remarks,
              ElementsAre(expand("ignoring CUDA_HOME: no CUDA toolkit is in $/gone")));
}

} // namespace
} // namespace cudalint
