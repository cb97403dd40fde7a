#include "Catalog.h"
#include "Changes.h"
#include "CommandLine.h"
#include "Manual.h"
#include "Progress.h"
#include "Summary.h"
#include "driver/RuleCatalog.h"
#include "driver/config/ShowSettings.h"
#include "report/Depfile.h"
#include "report/HtmlPage.h"
#include "report/KernelTable.h"
#include "report/Printable.h"
#include "server/Server.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>

#include <csignal>
#include <cstdlib>

namespace cudalint {
namespace {

enum ExitStatus : uint8_t { Clean, Findings, Failed };

void tell(llvm::StringRef kind, llvm::StringRef message) {
  llvm::errs() << "cudalint: " << kind << ": " << printable(message) << '\n';
}

ExitStatus fail(llvm::StringRef message) {
  tell("error", message);
  return Failed;
}

ExitStatus fail(llvm::Error error) { return fail(llvm::toString(std::move(error))); }

llvm::StringRef environment(const char* name) { return std::getenv(name); }

bool isCapableTerminal(const llvm::raw_ostream& stream) {
  return stream.is_displayed() && environment("TERM") != "dumb";
}

bool usesColor(ColorChoice choice) {
  if (choice != ColorChoice::Auto) return choice == ColorChoice::Always;
  if (!environment("NO_COLOR").empty()) return false;
  return !environment("FORCE_COLOR").empty() || isCapableTerminal(llvm::outs());
}

llvm::Error addStandardInput(CommandLine& line) {
  const auto bytes = llvm::MemoryBuffer::getSTDIN();
  if (!bytes) return llvm::createStringError("cannot read standard input: " + bytes.getError().message());
  line.request.buffers.push_back({line.stdinFilename.value_or("stdin.cu"), (*bytes)->getBuffer().str()});
  return llvm::Error::success();
}

llvm::Error readPatch(CommandLine& line) {
  const auto bytes = llvm::MemoryBuffer::getFileOrSTDIN(*line.patch);
  if (!bytes)
    return llvm::createStringError("cannot read '" + *line.patch + "': " + bytes.getError().message());
  llvm::Expected<ChangedLines> changes = ChangedLines::of((*bytes)->getBuffer());
  if (!changes)
    return llvm::createStringError("cannot use the diff '" + *line.patch +
                                   "': " + llvm::toString(changes.takeError()));
  line.request.changes = std::move(*changes);
  return llvm::Error::success();
}

void printResult(const LintResult& result, const CommandLine& line, const OutputOptions& output) {
  // A diff, the fixed text of standard input, and the formats for programs each have standard output to
  // themselves.
  const bool isTaken = line.printsDiff || (line.savesFixes && line.readsStandardInput);
  llvm::raw_ostream& out = isTaken ? llvm::errs() : llvm::outs();
  if (!line.printsDiff) printFindings(result, line.format, output, out);
  const bool isForPeople = line.format == Format::Text || line.format == Format::Concise;
  if (line.costReport) printKernelTable(result, output, isForPeople ? out : llvm::errs());
  for (const std::string& explanation : result.explanations)
    (isForPeople ? out : llvm::errs()) << printable(explanation) << '\n';
  llvm::outs().flush();
  for (const std::string& dumped : result.dumps)
    llvm::errs() << printable(dumped) << '\n';
}

/// What was asked about must be there, or a typo would pass for a clean result.
void checkInspection(LintResult& result, const Inspection& inspection) {
  if (!inspection.kernelGlob.empty() && result.kernels.empty() && result.failures.empty())
    result.failures.push_back("no kernel is named '" + inspection.kernelGlob + "'");
  if (inspection.whyNot && result.explanations.empty())
    result.explanations.push_back(
        inspection.whyNot->file + ":" + std::to_string(inspection.whyNot->line) +
        ": no kernel that was linted has an access, a branch, a barrier or a launch there");
}

bool fails(const LintResult& result, FailOn level) {
  if (level == FailOn::Error)
    return llvm::any_of(result.findings,
                        [](const Finding& finding) { return finding.severity == Severity::Error; });
  return !result.findings.empty() ||
         (level == FailOn::Partial && llvm::any_of(result.kernels, [](const KernelReport& kernel) {
            return kernel.status == KernelStatus::Partial;
          }));
}

/// Lints, and saves or prints the fixes if asked to.
llvm::Expected<FixResult> lintAsAsked(CommandLine& line, const LintHooks& hooks) {
  if (!line.savesFixes && !line.printsDiff) {
    line.request.rehearsesFixes = line.format == Format::Text || line.format == Format::Concise;
    llvm::Expected<LintResult> result = lint(line.request, hooks);
    if (!result) return result.takeError();
    return FixResult{std::move(*result)};
  }
  llvm::Expected<FixResult> fixed = lintAndFix(line.request, line.allowsUnsafeFixes, hooks);
  if (!fixed) return fixed;
  if (line.printsDiff) {
    printDiffs(fixed->changes, llvm::outs());
    return fixed;
  }
  const std::vector<std::string> failures = saveChanges(fixed->changes, line.request, llvm::outs());
  llvm::append_range(fixed->remaining.failures, failures);
  fixed->unsavedFiles = failures.size();
  // The findings that remain quote the fixed text.
  if (line.readsStandardInput && !fixed->changes.empty())
    line.request.buffers.front().contents = fixed->changes.front().after;
  return fixed;
}

llvm::Error writeFile(llvm::StringRef file, llvm::function_ref<void(llvm::raw_ostream&)> print) {
  std::error_code error;
  llvm::raw_fd_ostream out(file, error);
  if (!error) {
    print(out);
    out.flush();
    error = out.error();
    out.clear_error();
  }
  return error ? llvm::createStringError("cannot write '" + file + "': " + error.message())
               : llvm::Error::success();
}

void writeOtherFiles(LintResult& result, const CommandLine& line, const OutputOptions& output) {
  const auto write = [&](const std::optional<std::string>& file,
                         llvm::function_ref<void(llvm::raw_ostream&)> print) {
    if (!file) return;
    if (llvm::Error error = writeFile(*file, print))
      result.failures.push_back(llvm::toString(std::move(error)));
  };
  write(line.htmlFile, [&](llvm::raw_ostream& out) { printHtmlPage(result, output, out); });
  write(line.depfile, [&](llvm::raw_ostream& out) {
    llvm::StringRef target = *line.depfile;
    target.consume_back(".d");
    printDepfile(target, result.sourceFiles, out);
  });
}

ExitStatus runLint(CommandLine& line) {
  // Before standard input is read, so that a mistyped name does not leave the user waiting.
  if (llvm::Error error = selectChecks(line.request.checks).takeError()) return fail(std::move(error));
  if (line.readsStandardInput)
    if (llvm::Error error = addStandardInput(line)) return fail(std::move(error));
  if (line.patch)
    if (llvm::Error error = readPatch(line)) return fail(std::move(error));

  size_t files = 0;
  const auto progress = [&](size_t done, size_t total) {
    files = total;
    if (isCapableTerminal(llvm::errs())) showProgress(done, total);
  };
  llvm::Expected<FixResult> outcome = lintAsAsked(line, {lintUnit, progress});
  if (!outcome) return fail(outcome.takeError());
  LintResult& result = outcome->remaining;
  checkInspection(result, line.request.inspection);

  OutputOptions output = outputOptionsFor(line.request);
  output.color = usesColor(line.color);
  output.version = CUDALINT_VERSION;
  output.manual = manualUri();
  printResult(result, line, output);
  writeOtherFiles(result, line, output);

  for (const std::string& remark : result.remarks)
    tell("remark", remark);
  for (const std::string& failure : result.failures)
    fail(failure);
  printAppliedFixes(*outcome, line.printsDiff, llvm::errs());
  printSummary(result, files, output, llvm::errs());
  if (!result.failures.empty()) return Failed;
  const bool hasDiff = line.printsDiff && !outcome->changes.empty();
  return (!fails(result, line.failOn) && !hasDiff) || line.exitZero ? Clean : Findings;
}

ExitStatus explain(llvm::StringRef name) {
  llvm::Expected<const Check&> check = checkNamed(name);
  if (!check) return fail(check.takeError());
  printExplanation(*check, llvm::outs());
  return Clean;
}

ExitStatus run(llvm::ArrayRef<const char*> words) {
  llvm::Expected<CommandLine> line = parseCommandLine(words);
  if (!line) return fail(line.takeError());
  switch (line->action) {
  case Action::Lint: return runLint(*line);
  case Action::Serve: return lsp::serve(line->request, CUDALINT_VERSION) ? Clean : Findings;
  case Action::ShowConfig:
    if (llvm::Error error = showSettings(line->request, llvm::outs())) return fail(std::move(error));
    break;
  case Action::Explain: return explain(line->explained);
  case Action::ListChecks: printCheckList(llvm::outs()); break;
  case Action::ListRules: printRuleList(llvm::outs()); break;
  case Action::Help: printHelp(llvm::outs()); break;
  case Action::Version: llvm::outs() << "cudalint " << CUDALINT_VERSION << '\n'; break;
  }
  return Clean;
}

/// Left to LLVM, a failed write would abort the program as it exits.
ExitStatus flushOutput(ExitStatus status) {
  llvm::outs().flush();
  if (llvm::outs().has_error())
    status = fail("cannot write standard output: " + llvm::outs().error().message());
  llvm::outs().clear_error();
  llvm::errs().clear_error();
  return status;
}

} // namespace
} // namespace cudalint

int main(int count, const char** words) {
  // With a standard stream closed, a worker's pipe would take its number.
  if (llvm::sys::Process::FixupStandardFileDescriptors()) return cudalint::Failed;
  // A quota on file size is then a failed write, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
  return cudalint::flushOutput(cudalint::run({words + 1, words + count}));
}
