#pragma once

#include "driver/Lint.h"
#include "report/Format.h"

namespace cudalint {

enum class Action : uint8_t { Lint, Serve, ShowConfig, ListChecks, ListRules, Explain, Help, Version };
enum class ColorChoice : uint8_t { Auto, Always, Never };

/// The least that gives exit status 1.
enum class FailOn : uint8_t { Error, Warning, Partial };

struct CommandLine {
  Action action = Action::Lint;
  /// The check that --explain names.
  std::string explained;
  LintRequest request;
  bool readsStandardInput = false;
  std::optional<std::string> stdinFilename;
  /// The diff of --changed-in.
  std::optional<std::string> patch;
  Format format = Format::Text;
  ColorChoice color = ColorChoice::Auto;
  bool costReport = false;
  std::optional<std::string> htmlFile;
  std::optional<std::string> depfile;
  bool usesCache = true;
  FailOn failOn = FailOn::Warning;
  bool exitZero = false;
  bool savesFixes = false;
  /// Wins over `savesFixes`.
  bool printsDiff = false;
  bool allowsUnsafeFixes = false;
};

/// `words` are the arguments after the program's name.
llvm::Expected<CommandLine> parseCommandLine(llvm::ArrayRef<const char*> words);

void printHelp(llvm::raw_ostream& out);

} // namespace cudalint
