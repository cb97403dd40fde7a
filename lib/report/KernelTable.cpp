#include "report/KernelTable.h"

#include "report/AccessCost.h"
#include "report/KernelFacts.h"
#include "report/Printable.h"
#include "report/Wording.h"
#include "report/terminal/LaneStrip.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::report {
namespace {

constexpr unsigned kPageWidth = 100;
constexpr unsigned kIndent = 2;
constexpr unsigned kStripIndent = 6;
constexpr unsigned kFactLabelWidth = 12;
constexpr unsigned kColumnGap = 2;
constexpr unsigned kNarrowestText = 12;

enum Column : uint8_t { Place, Text, Kind, Cost, Ideal, Requests, ColumnCount };
using Row = std::array<std::string, ColumnCount>;
using Widths = std::array<unsigned, ColumnCount>;

/// Breaks at spaces; a word longer than `width` gets a line of its own.
std::vector<std::string> wrapped(llvm::StringRef text, unsigned width) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words);
  std::vector<std::string> lines(1);
  for (const llvm::StringRef word : words) {
    if (!lines.back().empty() && displayWidth(lines.back()) + 1 + displayWidth(word) > width)
      lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : " ") + printable(word);
  }
  return lines;
}

Row rowOf(const AccessReport& access, const KernelReport& kernel) {
  return {describePlace(access, kernel),
          onOneLine(access.text),
          describeKind(access),
          describeCost(access),
          access.ideal ? figure(*access.ideal) : "-",
          figure(access.requestsPerWarp)};
}

/// Each column is as wide as its widest cell, but the user's text gives way to fit the page.
Widths widthsOf(llvm::ArrayRef<Row> rows) {
  Widths widths{};
  unsigned others = kIndent + kColumnGap * (ColumnCount - 1);
  for (unsigned column = 0; column < ColumnCount; ++column) {
    for (const Row& row : rows)
      widths[column] = std::max(widths[column], displayWidth(row[column]));
    if (column != Text) others += widths[column];
  }
  widths[Text] = std::min(widths[Text], std::max(kPageWidth - std::min(others, kPageWidth), kNarrowestText));
  return widths;
}

std::string lineOf(const Row& row, const Widths& widths) {
  std::string line;
  for (unsigned column = 0; column < ColumnCount; ++column)
    line += padded(abbreviated(row[column], widths[column]), widths[column] + kColumnGap);
  return llvm::StringRef(line).rtrim().str();
}

class KernelPrinter {
public:
  KernelPrinter(const OutputOptions& options, llvm::raw_ostream& out)
      : options_(options), paint_(options.color), out_(out) {}

  void print(const KernelReport& kernel) {
    out_ << paint_(Style::Bold, displayPosition(kernel.position, options_) + ":") << " kernel "
         << paint_(Style::Cyan, kernel.name) << '\n';
    for (const Fact& fact : factsOf(kernel, options_))
      printFact(fact);
    if (!kernel.accesses.empty()) printAccesses(kernel);
  }

private:
  void printFact(const Fact& fact) {
    llvm::StringRef label = fact.label;
    for (const std::string& line : wrapped(fact.text, kPageWidth - kIndent - kFactLabelWidth))
      out_.indent(kIndent) << paint_(Style::Faint, padded(std::exchange(label, ""), kFactLabelWidth)) << line
                           << '\n';
  }

  void printAccesses(const KernelReport& kernel) {
    const std::vector<const AccessReport*> accesses = worstFirst(kernel);
    std::vector<Row> rows{Row{"line", "access", "kind", "per request", "ideal", "requests"}};
    for (const AccessReport* access : accesses)
      rows.push_back(rowOf(*access, kernel));
    const Widths widths = widthsOf(rows);

    out_ << '\n';
    out_.indent(kIndent) << paint_(Style::Faint, lineOf(rows.front(), widths)) << '\n';
    for (const auto& [access, row] : llvm::zip(accesses, llvm::drop_begin(rows))) {
      out_.indent(kIndent) << paint_(isCostly(*access) ? Style::Yellow : Style::Plain, lineOf(row, widths))
                           << '\n';
      if (const std::optional<LaneMap> map = laneMapOf(*access)) printStrip(*map);
    }
  }

  void printStrip(const LaneMap& map) {
    for (const std::string& line : laneStripOf(map, paint_))
      out_.indent(kStripIndent) << line << '\n';
    out_.indent(kStripIndent) << "= " << captionOf(map) << '\n';
  }

  const OutputOptions& options_;
  Painter paint_;
  llvm::raw_ostream& out_;
};

} // namespace
} // namespace cudalint::report

void cudalint::printKernelTable(const LintResult& result, const OutputOptions& options,
                                llvm::raw_ostream& out) {
  report::KernelPrinter printer(options, out);
  llvm::ListSeparator blankLine("\n");
  for (const KernelReport* kernel : report::slowestFirst(result.kernels)) {
    out << blankLine;
    printer.print(*kernel);
  }
}
