// One table drives both parsing and --help. llvm::cl is not used, since its global registry also holds the
// thousands of options of the LLVM library.
#include "CommandLine.h"

#include "driver/RuleCatalog.h"
#include "driver/Suggestion.h"
#include "driver/config/Values.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using llvm::StringRef;

/// What the value should have been; empty if it was accepted.
using Expectation = StringRef;
constexpr Expectation kAccepted;

struct Option {
  StringRef name;
  /// The value's name in --help; empty if the option takes none.
  StringRef value;
  StringRef help;
  Expectation (*apply)(CommandLine&, StringRef);
};

template <typename Field, typename Value>
Expectation set(Field& field, Value value) {
  field = Field(value);
  return kAccepted;
}

template <typename Choice>
Expectation choose(Choice& field, StringRef word, std::initializer_list<std::pair<StringRef, Choice>> choices,
                   Expectation expectation) {
  for (const auto& [name, choice] : choices)
    if (word == name) return set(field, choice);
  return expectation;
}

template <typename Field, typename Value>
Expectation setParsed(Field& field, std::optional<Value> value, Expectation expectation) {
  return value ? set(field, *value) : expectation;
}

Expectation appendChecks(std::vector<std::string>& items, StringRef list) {
  const std::vector<std::string> more = parseList(list);
  llvm::append_range(items, more);
  return more.empty() ? "a comma-separated list of checks" : kAccepted;
}

Expectation readPositive(unsigned& number, StringRef text) {
  return setParsed(number, parsePositive(text), "a positive number");
}

Expectation readShard(Shard& shard, StringRef text) {
  const auto [index, count] = text.split('/');
  shard = {parsePositive(index).value_or(0), parsePositive(count).value_or(0)};
  return shard.index != 0 && shard.index <= shard.count ? kAccepted : "I/N, with I from 1 to N";
}

Expectation readCard(const gpu::Card*& card, StringRef name) {
  static const std::string kNames =
      "one of " +
      llvm::join(llvm::map_range(gpu::allCards(), [](const gpu::Card& each) { return StringRef(each.name); }),
                 ", ");
  card = gpu::cardNamed(name.lower());
  return card ? kAccepted : Expectation(kNames);
}

Expectation readLine(std::optional<Position>& place, StringRef text) {
  const auto [file, number] = text.rsplit(':');
  const std::optional<unsigned> line = parsePositive(number);
  return line && !file.empty() ? set(place, Position{file.str(), *line}) : "FILE:LINE";
}

Expectation readDumps(std::set<Dump>& dumps, StringRef list) {
  constexpr Expectation kStages =
      "a comma-separated list of ir, host, scenarios, evidence, coverage, memory and stats";
  for (const std::string& word : parseList(list)) {
    Dump dump = Dump::Ir;
    if (choose(dump, word,
               {{"ir", Dump::Ir},
                {"host", Dump::Host},
                {"scenarios", Dump::Scenarios},
                {"evidence", Dump::Evidence},
                {"coverage", Dump::Coverage},
                {"memory", Dump::Memory},
                {"stats", Dump::Stats}},
               kStages) != kAccepted)
      return kStages;
    dumps.insert(dump);
  }
  return dumps.empty() ? kStages : kAccepted;
}

Expectation readRules(std::vector<std::string>& rules, StringRef list) {
  const std::vector<std::string> names = parseList(list);
  llvm::append_range(rules, names);
  return !names.empty() && llvm::all_of(names, isTriageRule) ? kAccepted : "names that --list-rules gives";
}

// clang-format off
constexpr Option kOptions[] = {
    {"-p", "DIR_OR_FILE", "Compilation database. Default: look upward and in build*/.",
     [](CommandLine& line, StringRef path) { return set(line.request.plan.database, path); }},
    {"--select", "CHECKS", "Names, globs, groups or 'all'. Default: correctness,performance.",
     [](CommandLine& line, StringRef list) {
       auto& select = line.request.checks.select;
       return appendChecks(select ? *select : select.emplace(), list);
     }},
    {"--extend-select", "CHECKS", "Checks to run as well, such as the group 'advice'.",
     [](CommandLine& line, StringRef list) { return appendChecks(line.request.checks.extendSelect, list); }},
    {"--ignore", "CHECKS", "Checks not to run.",
     [](CommandLine& line, StringRef list) { return appendChecks(line.request.checks.ignore, list); }},
    {"--kernel", "GLOB", "Only the kernels, or instantiations, with such a name.",
     [](CommandLine& line, StringRef glob) { return set(line.request.inspection.kernelGlob, glob); }},
    {"--why-not", "FILE:LINE", "Tell what was tried for that line, and why nothing was reported.",
     [](CommandLine& line, StringRef place) { return readLine(line.request.inspection.whyNot, place); }},
    {"--format", "FORMAT", "text (default), concise, json, sarif, github or gitlab.",
     [](CommandLine& line, StringRef word) {
       return choose(line.format, word,
                     {{"text", Format::Text}, {"concise", Format::Concise}, {"json", Format::Json},
                      {"sarif", Format::Sarif}, {"github", Format::GitHub}, {"gitlab", Format::GitLab}},
                     "text, concise, json, sarif, github or gitlab");
     }},
    {"--fix", "", "Apply the safe fixes, and report what remains.",
     [](CommandLine& line, StringRef) { return set(line.savesFixes, true); }},
    {"--diff", "", "Print the fixes as a unified diff, and change no file.",
     [](CommandLine& line, StringRef) { return set(line.printsDiff, true); }},
    {"--unsafe-fixes", "", "Also the fixes that may change a correct program's results.",
     [](CommandLine& line, StringRef) { return set(line.allowsUnsafeFixes, true); }},
    {"--arch", "sm_XX", "Target GPU. Default: the newest in the compile command, else sm_80.",
     [](CommandLine& line, StringRef gpu) {
       return setParsed(line.request.plan.architecture, Architecture::named(gpu), kExpectedArchitecture);
     }},
    {"--prove", "", "Also try to prove each kernel free of races and overruns, for all sizes.",
     [](CommandLine& line, StringRef) { return set(line.request.proves, true); }},
    {"--changed-in", "PATCH", "Report only what this unified diff touches; - reads it from standard input.",
     [](CommandLine& line, StringRef path) { return set(line.patch, path); }},
    {"--gpu", "NAME", "The card for estimates, such as h100, a100, rtx4090 or t4. Implies its --arch.",
     [](CommandLine& line, StringRef name) { return readCard(line.request.card, name); }},
    {"--program-args", "ARGS", "The program's command line, so that launches get their real sizes.",
     [](CommandLine& line, StringRef words) {
       return set(line.request.programArguments, splitShellWords(words));
     }},
    {"--block", "X[,Y[,Z]]", "Block size of kernels whose launch is not in the source.",
     [](CommandLine& line, StringRef size) { return setParsed(line.request.block, parseSize(size), kExpectedSize); }},
    {"--grid", "X[,Y[,Z]]", "Grid size of those kernels.",
     [](CommandLine& line, StringRef size) { return setParsed(line.request.grid, parseSize(size), kExpectedSize); }},
    {"--cuda-path", "DIR|none", "The CUDA toolkit; 'none' uses built-in declarations.",
     [](CommandLine& line, StringRef path) { return set(line.request.plan.cudaPath, path); }},
    {"--report", "", "Also print each kernel's launch, occupancy and access costs.",
     [](CommandLine& line, StringRef) { return set(line.costReport, true); }},
    {"--html", "FILE", "Also write a self-contained page with pictures.",
     [](CommandLine& line, StringRef path) { return set(line.htmlFile, path); }},
    {"--depfile", "FILE.d", "Also write a make rule by which FILE depends on what was read.",
     [](CommandLine& line, StringRef path) { return set(line.depfile, path); }},
    {"--resources", "", "Ask the toolkit's nvcc for registers and spills. Slow.",
     [](CommandLine& line, StringRef) { return set(line.request.resources, true); }},
    {"--config", "FILE", "Default: the nearest .cudalint.yaml above each file.",
     [](CommandLine& line, StringRef path) { return set(line.request.config, path); }},
    {"--no-config", "", "Read no .cudalint.yaml.",
     [](CommandLine& line, StringRef) { return set(line.request.ignoresConfigs, true); }},
    {"--show-config", "", "Print the settings that hold for the PATHs.",
     [](CommandLine& line, StringRef) { return set(line.action, Action::ShowConfig); }},
    {"--force-exclude", "", "Leave out even the named files that the config excludes.",
     [](CommandLine& line, StringRef) { return set(line.request.forcesExclude, true); }},
    {"--baseline", "FILE", "Report only the findings that are not in this baseline.",
     [](CommandLine& line, StringRef path) { return set(line.request.baseline, path); }},
    {"--write-baseline", "FILE", "Put the findings in this baseline instead of reporting them.",
     [](CommandLine& line, StringRef path) { return set(line.request.writtenBaseline, path); }},
    {"--cache-dir", "DIR", "Default: $XDG_CACHE_HOME/cudalint.",
     [](CommandLine& line, StringRef path) { return set(line.request.cacheDirectory, path); }},
    {"--no-cache", "", "Neither read nor write the cache.",
     [](CommandLine& line, StringRef) { return set(line.usesCache, false); }},
    {"--timeout", "SECONDS", "Give a file up after this much processor time. Default: 120.",
     [](CommandLine& line, StringRef seconds) { return readPositive(line.request.limits.seconds, seconds); }},
    {"--memory-limit", "MIB", "Give a file up when it needs more memory. Default: a share of the RAM.",
     [](CommandLine& line, StringRef size) { return readPositive(line.request.limits.mebibytes, size); }},
    {"-j", "N", "Cores to use, on files or on the kernels of one. Default: all.",
     [](CommandLine& line, StringRef count) { return readPositive(line.request.jobs, count); }},
    {"--shard", "I/N", "Lint only the I-th of N stable slices of the files.",
     [](CommandLine& line, StringRef slice) { return readShard(line.request.shard, slice); }},
    {"--stdin-filename", "FILE", "Read standard input as if it were this file.",
     [](CommandLine& line, StringRef path) { return set(line.stdinFilename, path); }},
    {"--fail-on", "LEVEL", "What gives exit status 1: error, warning (default) or partial.",
     [](CommandLine& line, StringRef word) {
       return choose(line.failOn, word,
                     {{"error", FailOn::Error}, {"warning", FailOn::Warning}, {"partial", FailOn::Partial}},
                     "error, warning or partial");
     }},
    {"--exit-zero", "", "Exit with 0 even if there are findings.",
     [](CommandLine& line, StringRef) { return set(line.exitZero, true); }},
    {"--color", "WHEN", "auto (default; honours NO_COLOR), always or never.",
     [](CommandLine& line, StringRef word) {
       return choose(line.color, word,
                     {{"auto", ColorChoice::Auto}, {"always", ColorChoice::Always}, {"never", ColorChoice::Never}},
                     "auto, always or never");
     }},
    {"--lsp", "", "Be a language server on standard input and output.",
     [](CommandLine& line, StringRef) { return set(line.action, Action::Serve); }},
    {"--list-checks", "", "List the checks.",
     [](CommandLine& line, StringRef) { return set(line.action, Action::ListChecks); }},
    {"--explain", "CHECK", "Explain a check, with examples.",
     [](CommandLine& line, StringRef name) {
       line.explained = name;
       return set(line.action, Action::Explain);
     }},
    {"--list-rules", "", "List the triage rules, which excuse what is probably right.",
     [](CommandLine& line, StringRef) { return set(line.action, Action::ListRules); }},
    {"--disable-rule", "RULES", "Report what these triage rules would drop.",
     [](CommandLine& line, StringRef list) { return readRules(line.request.inspection.disabledRules, list); }},
    {"--dump", "STAGES", "Print ir, host, scenarios, evidence, coverage, memory or stats.",
     [](CommandLine& line, StringRef list) { return readDumps(line.request.inspection.dumps, list); }},
    {"--data-seed", "N", "Make up other data for the runs.",
     [](CommandLine& line, StringRef seed) { return readPositive(line.request.inspection.dataSeed, seed); }},
    {"--version", "", "Print the version.",
     [](CommandLine& line, StringRef) { return set(line.action, Action::Version); }},
    {"--help", "", "Print this text.",
     [](CommandLine& line, StringRef) { return set(line.action, Action::Help); }},
};
// clang-format on

/// The option's name, and its value if the same word holds it: `--format=json`, `-j4`.
std::pair<StringRef, std::optional<StringRef>> splitOption(StringRef word) {
  if (word == "-h") return {"--help", std::nullopt};
  if (word.contains('=')) return word.split('=');
  if (word.starts_with("-j") && word.size() > 2 && llvm::isDigit(word[2])) return {"-j", word.drop_front(2)};
  return {word, std::nullopt};
}

llvm::Error unknownOption(StringRef name) {
  std::vector<StringRef> names;
  for (const Option& option : kOptions)
    if (option.name.starts_with("--")) names.push_back(option.name);
  const bool hasOneDash = !name.starts_with("--");
  const bool isCompilerFlag = hasOneDash && name.size() > 1 && StringRef("IDUO").contains(name[1]);
  std::string hint = isCompilerFlag ? "" : didYouMean(name, names);
  if (hint.empty()) hint = hasOneDash ? "; compiler flags go after '--'" : "; --help lists them all";
  return llvm::createStringError("unknown option '" + name + "'" + hint);
}

/// Applies the option `word`, taking its value from the front of `rest` if need be.
llvm::Error applyOption(StringRef word, llvm::ArrayRef<const char*>& rest, CommandLine& line) {
  auto [name, value] = splitOption(word);
  const Option* option = std::ranges::find(kOptions, name, &Option::name);
  if (option == std::end(kOptions)) return unknownOption(name);

  if (option->value.empty()) {
    if (value) return llvm::createStringError(name + " takes no value");
  } else {
    // Another program's command line may be empty, or start with an option.
    const bool takesAnyText = option->value == "ARGS";
    if (!value && !rest.empty() && (takesAnyText || !StringRef(rest.front()).starts_with("--")))
      value = rest.consume_front();
    if (!value || (value->empty() && !takesAnyText))
      return llvm::createStringError(name + " needs a value: " + option->value);
  }
  const Expectation expected = option->apply(line, value.value_or(""));
  if (expected == kAccepted) return llvm::Error::success();
  return llvm::createStringError(name + " expects " + expected + ", not '" + *value + "'");
}

} // namespace

llvm::Expected<CommandLine> parseCommandLine(llvm::ArrayRef<const char*> words) {
  CommandLine line;
  line.request.cacheDirectory = defaultCacheDirectory();
  while (!words.empty()) {
    const StringRef word = words.consume_front();
    if (word == "--") {
      line.request.plan.flags.assign(words.begin(), words.end());
      break;
    }
    if (word.empty()) return llvm::createStringError("a PATH is empty");
    if (word == "-")
      line.readsStandardInput = true;
    else if (!word.starts_with("-"))
      line.request.paths.push_back(word.str());
    else if (llvm::Error error = applyOption(word, words, line))
      return error;
  }
  if (line.stdinFilename && !line.readsStandardInput && !line.request.paths.empty())
    return llvm::createStringError("--stdin-filename names standard input, but no PATH is '-'");
  line.readsStandardInput |= line.stdinFilename.has_value();
  if (line.patch == "-" && line.readsStandardInput)
    return llvm::createStringError("standard input cannot hold both the diff and a source");
  if ((line.savesFixes || line.printsDiff) && line.readsStandardInput && !line.request.paths.empty())
    return llvm::createStringError("--fix and --diff take either standard input or files, not both");
  if (line.request.ignoresConfigs && !line.request.config.empty())
    return llvm::createStringError("--config and --no-config contradict each other");
  if (!line.request.writtenBaseline.empty() && (line.printsDiff || line.action == Action::Serve))
    return llvm::createStringError("--write-baseline does not go with --diff or --lsp");
  if (!line.request.writtenBaseline.empty() && !line.request.inspection.kernelGlob.empty())
    return llvm::createStringError("--write-baseline does not go with --kernel, which hides findings");
  if (std::optional<Position>& place = line.request.inspection.whyNot;
      place && line.request.paths.empty() && !line.readsStandardInput)
    line.request.paths.push_back(place->file);
  if (!line.usesCache) line.request.cacheDirectory.clear();
  return line;
}

void printHelp(llvm::raw_ostream& out) {
  out << "Finds races, overruns and slow memory accesses in CUDA C++, without a GPU.\n\n"
         "Usage: cudalint [PATH...] [OPTIONS] [-- COMPILER FLAGS]\n\n"
         "A PATH is a file, a directory to search, or '-' for standard input. With no PATH: the CUDA\n"
         "files of the database given by -p, else the current directory. Compiler flags may be in\n"
         "nvcc's or Clang's spelling.\n\n"
         "Options:\n";
  for (const Option& option : kOptions)
    out << llvm::formatv("  {0,-24} {1}\n", (option.name + " " + option.value).str(), option.help);
  out << "\nExit status: 0 nothing to report, 1 findings, 2 the job could not be done.\n";
}

} // namespace cudalint
