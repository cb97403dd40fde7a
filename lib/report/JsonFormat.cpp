#include "report/JsonFormat.h"

#include "report/JsonText.h"
#include "report/Wording.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <cmath>

namespace cudalint::report {
namespace {

constexpr int kVersion = 1;

llvm::json::Value stringOrNull(llvm::StringRef text) { return text.empty() ? nullptr : stringOf(text); }

/// "32.0" or "4.3333", where LLVM would write "32" and seventeen digits.
std::string decimalOf(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return "null";
  std::string digits = llvm::formatv("{0:f4}", *value);
  while (digits.ends_with('0') && !digits.ends_with(".0"))
    digits.pop_back();
  return digits;
}

class JsonWriter {
public:
  JsonWriter(const OutputOptions& options, llvm::raw_ostream& out) : options_(options), json_(out, 2) {}

  void write(const LintResult& result) {
    json_.object([&] {
      json_.attribute("version", kVersion);
      writeObjects("findings", result.findings);
      writeObjects("kernels", result.kernels);
    });
  }

private:
  template <typename Item>
  void writeObjects(llvm::StringRef key, const std::vector<Item>& items) {
    json_.attributeArray(key, [&] {
      for (const Item& item : items)
        json_.object([&] { writeFields(item); });
    });
  }

  template <typename Item>
  void writeObjectOrNull(llvm::StringRef key, const std::optional<Item>& item) {
    if (item)
      json_.attributeObject(key, [&] { writeFields(*item); });
    else
      json_.attribute(key, nullptr);
  }

  void writeRaw(llvm::StringRef key, llvm::StringRef value) {
    json_.attributeBegin(key);
    json_.rawValue(value);
    json_.attributeEnd();
  }

  void writeSize(llvm::StringRef key, const Dim3& size) {
    writeRaw(key, llvm::formatv("[{0}, {1}, {2}]", size.x, size.y, size.z).str());
  }

  void writeFields(const Position& position) {
    json_.attribute("file", stringOf(displayPath(position.file, options_)));
    json_.attribute("line", std::max(position.line, 1U));
    json_.attribute("column", std::max(position.column, 1U));
  }

  void writeFields(const Note& note) {
    writeFields(note.position);
    json_.attribute("message", stringOf(note.message));
  }

  void writeFields(const Finding& finding) {
    const Range& range = finding.range;
    json_.attribute("check", stringOf(finding.check));
    json_.attribute("severity", nameOf(finding.severity));
    writeFields(range.begin);
    json_.attribute("end_line", std::max({range.endLine, range.begin.line, 1U}));
    json_.attribute("end_column", std::max(range.endLine == 0 ? range.begin.column : range.endColumn, 1U));
    json_.attribute("kernel", stringOrNull(finding.kernel));
    json_.attribute("message", stringOf(finding.message));
    json_.attributeArray("details", [&] {
      for (const std::string& detail : finding.details)
        json_.value(stringOf(detail));
    });
    json_.attribute("help", stringOrNull(finding.help));
    writeRaw("gain", decimalOf(finding.gain ? std::optional(finding.gain->factor) : std::nullopt));
    writeObjects("notes", finding.notes);
    writeObjectOrNull("fix", finding.fix);
  }

  void writeFields(const Fix& fix) {
    json_.attribute("safe", fix.isSafe);
    json_.attribute("title", stringOf(fix.title));
    writeObjects("edits", fix.edits);
  }

  void writeFields(const Edit& edit) {
    json_.attribute("file", stringOf(displayPath(edit.range.begin.file, options_)));
    json_.attribute("offset", edit.saved.offset);
    json_.attribute("length", edit.saved.length);
    json_.attribute("text", stringOf(edit.saved.text));
  }

  void writeFields(const AccessReport& access) {
    writeFields(access.range.begin);
    json_.attribute("text", stringOf(access.text));
    json_.attribute("space", stringOf(nameOf(access.space)));
    json_.attribute("op", stringOf(nameOf(access.op)));
    json_.attribute("bytes", access.bytes);
    writeRaw("per_request", decimalOf(access.perRequest));
    writeRaw("ideal", decimalOf(access.ideal));
    writeRaw("requests_per_warp", decimalOf(access.requestsPerWarp));
  }

  void writeFields(const LaunchReport& launch) {
    writeObjectOrNull("position", launch.position.isValid() ? std::optional(launch.position) : std::nullopt);
    writeSize("grid", launch.grid);
    writeSize("block", launch.block);
    json_.attribute("dynamic_shared_bytes", launch.dynamicSharedBytes);
    json_.attribute("assumption", stringOrNull(launch.assumption));
  }

  void writeFields(const KernelResources& resources) {
    json_.attribute("registers", resources.registers);
    json_.attribute("stack_bytes", resources.stackBytes);
    json_.attribute("spill_store_bytes", resources.spillStoreBytes);
    json_.attribute("spill_load_bytes", resources.spillLoadBytes);
  }

  void writeFields(const GapReport& gap) {
    writeFields(gap.position);
    json_.attribute("reason", stringOf(gap.reason));
    json_.attribute("partial", gap.makesPartial);
  }

  void writeFields(const CoverageReport& coverage) {
    json_.attribute("accesses", coverage.accesses);
    json_.attribute("reached", coverage.reached);
    json_.attribute("dead", coverage.dead);
    json_.attribute("sized", coverage.sized);
    writeObjects("gaps", coverage.gaps);
  }

  void writeFields(const Estimate& estimate) {
    writeRaw("microseconds", decimalOf(estimate.microseconds));
    json_.attribute("bound", stringOf(nameOf(estimate.bottleneck)));
    json_.attribute("gpu", stringOf(llvm::StringRef(estimate.card).split(' ').second));
    json_.attributeObject("busy", [&] {
      writeRaw("dram", decimalOf(estimate.dramShare));
      writeRaw("l2", decimalOf(estimate.l2Share));
      writeRaw("l1", decimalOf(estimate.l1Share));
      writeRaw("compute", decimalOf(estimate.computeShare));
    });
  }

  void writeFields(const Proof& proof) {
    json_.attribute("reason", stringOf(proof.reason));
    writeObjects("places", proof.places);
    json_.attribute("assert", stringOrNull(proof.missingCondition));
  }

  void writeFields(const Proofs& proofs) {
    const std::array parts{std::pair{"data-race", &proofs.races}, std::pair{"out-of-bounds", &proofs.bounds}};
    for (const auto& [name, proof] : parts)
      json_.attribute(name, stringOf(nameOf(proof->status)));
    json_.attributeObject("reasons", [&] {
      for (const auto& [name, proof] : parts)
        if (proof->status != ProofStatus::Proved) json_.attributeObject(name, [&] { writeFields(*proof); });
    });
    json_.attributeArray("assumptions", [&] {
      for (const std::string& assumption : proofs.assumptions)
        json_.value(stringOf(assumption));
    });
    json_.attribute("array_accesses", proofs.arrayAccesses);
    json_.attribute("proved_array_accesses", proofs.provedArrayAccesses);
  }

  void writeFields(const KernelReport& kernel) {
    json_.attribute("name", stringOf(kernel.name));
    writeFields(kernel.position);
    json_.attribute("status", nameOf(kernel.status));
    json_.attribute("reason", stringOrNull(kernel.reason));
    json_.attributeObject("coverage", [&] { writeFields(kernel.coverage); });
    json_.attribute("arch",
                    stringOrNull(kernel.architecture ? "sm_" + std::to_string(kernel.architecture) : ""));
    writeObjectOrNull("launch", kernel.launch);
    json_.attribute("static_shared_bytes", kernel.staticSharedBytes);
    writeObjectOrNull("estimate", kernel.estimate);
    if (kernel.proofs) writeObjectOrNull("proofs", kernel.proofs);
    writeObjectOrNull("resources", kernel.resources);
    writeObjects("accesses", kernel.accesses);
  }

  const OutputOptions& options_;
  llvm::json::OStream json_;
};

} // namespace

void printJson(const LintResult& result, const OutputOptions& options, llvm::raw_ostream& out) {
  JsonWriter(options, out).write(result);
  out << '\n';
}

} // namespace cudalint::report
