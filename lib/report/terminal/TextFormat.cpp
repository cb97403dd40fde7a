#include "report/terminal/TextFormat.h"

#include "report/Excerpt.h"
#include "report/FixPreview.h"
#include "report/Printable.h"
#include "report/Wording.h"
#include "report/terminal/Painter.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::report {
namespace {

constexpr unsigned kExcerptWidth = 140;
constexpr size_t kLineNumberWidth = 5;

Style styleOf(Severity severity) {
  constexpr std::array kStyles{Style::Cyan, Style::Yellow, Style::Red};
  return kStyles[static_cast<unsigned>(severity)];
}

class FindingPrinter {
public:
  FindingPrinter(const OutputOptions& options, llvm::raw_ostream& out)
      : options_(options), paint_(options.color), sources_(options.readSource), out_(out) {}

  void printHeadline(const Finding& finding) {
    printPrefix(finding.range.begin, styleOf(finding.severity), nameOf(finding.severity));
    out_ << paint_(Style::Bold, finding.message) << ' ' << paint_(Style::Faint, "[" + finding.check + "]")
         << '\n';
  }

  void printInFull(const Finding& finding) {
    const size_t gutter = std::max(kLineNumberWidth, std::to_string(finding.range.begin.line).size());
    printHeadline(finding);
    printSource(finding, gutter);
    for (const std::string& detail : finding.details)
      printRemark("", detail, gutter);
    if (!finding.help.empty()) printRemark("help: ", finding.help, gutter);
    for (const Note& note : finding.notes) {
      printPrefix(note.position, Style::Blue, "note");
      out_ << printable(note.message) << '\n';
    }
    if (finding.fix) printFix(*finding.fix, gutter);
  }

private:
  void printFix(const Fix& fix, size_t gutter) {
    const std::string& file = fix.edits.front().range.begin.file;
    printPrefix(fix.edits.front().range.begin, Style::Green, fix.isSafe ? "fix" : "unsafe fix");
    out_ << printable(fix.title) << '\n';
    std::string shownFile = file;
    for (const FixedLine& line : previewOf(fix, sources_)) {
      if (std::exchange(shownFile, line.position.file) != line.position.file) {
        printPrefix(line.position, Style::Green, "and");
        out_ << '\n';
      }
      const std::string number = std::to_string(line.position.line);
      const Excerpt excerpt = excerptOf(line.text, {0, 1}, kExcerptWidth);
      out_.indent(gutter - std::min(gutter, number.size()))
          << paint_(Style::Blue, number + " |") << ' ' << excerpt.before << excerpt.marked << excerpt.after
          << '\n';
    }
  }

  void printPrefix(const Position& position, Style style, llvm::StringRef label) {
    if (!position.file.empty()) out_ << paint_(Style::Bold, displayPosition(position, options_) + ":") << ' ';
    out_ << paint_(style, label.str() + ":") << ' ';
  }

  void printSource(const Finding& finding, size_t gutter) {
    const std::optional<llvm::StringRef> line = sources_.lineAt(finding.range.begin);
    if (!line) return;
    const Excerpt excerpt = excerptOf(*line, firstLineSpan(finding.range, *line), kExcerptWidth);
    const std::string number = std::to_string(finding.range.begin.line);
    out_.indent(gutter - number.size()) << paint_(Style::Blue, number + " |") << ' ' << excerpt.before
                                        << excerpt.marked << excerpt.after << '\n';

    const std::string caret = "^" + std::string(std::max(displayWidth(excerpt.marked), 1U) - 1, '~');
    out_.indent(gutter + 1) << paint_(Style::Blue, "|");
    out_.indent(displayWidth(excerpt.before) + 1) << paint_(styleOf(finding.severity), caret) << '\n';
  }

  /// Further lines of the text line up under its first.
  void printRemark(llvm::StringRef label, llvm::StringRef text, size_t gutter) {
    const auto [first, rest] = text.rtrim('\n').split('\n');
    out_.indent(gutter + 1) << paint_(Style::Blue, "=") << ' ' << paint_(Style::Green, label)
                            << printable(first) << '\n';
    if (rest.empty()) return;
    for (const llvm::StringRef line : llvm::split(rest, '\n'))
      out_.indent(line.empty() ? 0 : gutter + 3 + label.size()) << printable(line) << '\n';
  }

  const OutputOptions& options_;
  Painter paint_;
  SourceLines sources_;
  llvm::raw_ostream& out_;
};

} // namespace

void printText(llvm::ArrayRef<Finding> findings, const OutputOptions& options, llvm::raw_ostream& out) {
  FindingPrinter printer(options, out);
  llvm::ListSeparator blankLine("\n");
  for (const Finding& finding : findings) {
    out << blankLine;
    printer.printInFull(finding);
  }
}

void printConcise(llvm::ArrayRef<Finding> findings, const OutputOptions& options, llvm::raw_ostream& out) {
  FindingPrinter printer(options, out);
  for (const Finding& finding : findings)
    printer.printHeadline(finding);
}

} // namespace cudalint::report
