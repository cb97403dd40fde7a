// The input is a command line, and also the options file `input` that it may name.
#include "Fuzzer.h"
#include "frontend/setup/BuildFlags.h"

#include <llvm/ADT/STLExtras.h>

void cudalint::fuzz(const std::string& input) {
  const std::string& directory = directoryHolding(input);
  for (const CompileCommand& command : {CompileCommand::within(splitShellWords(input), directory, "a.cu"),
                                        CompileCommand{directory, "nvcc", {"--options-file", "input"}},
                                        CompileCommand{directory, "", splitShellWords(input)}})
    for (const llvm::StringRef flag : BuildFlags::of(command).clangFlags())
      // Nothing else may reach Clang, lest a repository make it load a plugin.
      require(llvm::any_of(std::array{"-I", "-i", "-D", "-U", "-std="},
                           [&](const char* start) { return flag.starts_with(start); }));
}
