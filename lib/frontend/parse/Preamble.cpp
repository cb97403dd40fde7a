#include "frontend/parse/Preamble.h"

#include "frontend/parse/FileTracker.h"
#include "frontend/parse/Precompile.h"
#include "frontend/parse/SourceFiles.h"
#include "frontend/parse/SourceRepairs.h"
#include "frontend/setup/LeadingIncludes.h"
#include "frontend/setup/SourceText.h"
#include "support/Bytes.h"

#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

/// After this many shorter tries, the prelude alone is taken.
constexpr unsigned kMostErrors = 2;

std::vector<IncludeStep> stepsOf(const CompileSetup& setup, FileLog* log) {
  std::string source;
  if (setup.contents)
    source = decodeSource(*setup.contents);
  else if (const auto bytes =
               (log ? logAccesses(makeDisk(setup), {}, *log) : makeDisk(setup))->getBufferForFile(setup.file))
    source = decodeSource((*bytes)->getBuffer());
  repairSource(source);
  return leadingIncludesOf(source, setup.editedHeaders);
}

/// Files anywhere share a preamble, unless their directory bears on it.
Preamble outlineOf(llvm::ArrayRef<IncludeStep> steps, const CompileSetup& setup) {
  Preamble preamble;
  for (const IncludeStep& step : steps) {
    preamble.text += step.text;
    preamble.coveredBytes = step.end;
    preamble.openGuard = step.openGuard;
  }
  if (preamble.openGuard) preamble.text += "#else\n#error\n#endif\n";
  const llvm::StringRef text = preamble.text;
  const bool isLocal = text.contains('"') || text.count("include") != text.count("#include <") ||
                       libraryFolder(setup.file).has_value();
  preamble.path = (isLocal ? llvm::sys::path::parent_path(setup.file).str() + "/" : embeddedRoot.str()) +
                  ".cudalint-preamble.cu";
  return preamble;
}

class PreambleSearch {
public:
  PreambleSearch(const CompileSetup& setup, const Cache& cache) : setup_(setup), cache_(cache) {}

  std::optional<Preamble> find(llvm::ArrayRef<IncludeStep> steps, bool mayBuild) const {
    for (unsigned errors = 1;; ++errors) {
      Preamble preamble = outlineOf(steps, setup_);
      if (!load(preamble) && !(mayBuild && cache_.isWritable() && build(preamble))) return std::nullopt;
      if (!preamble.facts.errorOffset) return preamble;
      if (steps.empty()) return std::nullopt;
      size_t length = 0;
      steps = steps.drop_back().take_while([&](const IncludeStep& step) {
        return errors <= kMostErrors && (length += step.text.size()) <= *preamble.facts.errorOffset;
      });
    }
  }

private:
  std::string keyFor(const Preamble& preamble) const {
    return "preamble" + keyOf(setup_) + toBytes(preamble.path, preamble.text);
  }

  bool load(Preamble& preamble) const {
    const std::optional<Cache::Entry> entry = cache_.load(keyFor(preamble));
    std::optional<PreambleFacts> facts = entry ? fromBytes<PreambleFacts>(entry->description) : std::nullopt;
    if (!facts || !areCurrent(facts->stamps, setup_)) return false;
    preamble.facts = std::move(*facts);
    preamble.storage = entry->file;
    preamble.precompiled = entry->payload;
    return true;
  }

  bool build(Preamble& preamble) const {
    if (!precompile(setup_, preamble)) return false;
    cache_.save(keyFor(preamble), toBytes(preamble.facts), preamble.precompiled);
    return true;
  }

  const CompileSetup& setup_;
  const Cache& cache_;
};

} // namespace

std::optional<Preamble> preambleFor(const CompileSetup& setup, const ParseAids& aids) {
  if (aids.cache == nullptr) return std::nullopt;
  const PreambleSearch search(setup, *aids.cache);
  std::optional<Preamble> preamble =
      search.find(stepsOf(setup, aids.log), /*mayBuild=*/aids.effort == ParseAids::Effort::LeadingIncludes);
  if (!preamble) preamble = search.find({}, /*mayBuild=*/true);
  if (preamble && aids.log != nullptr)
    for (const FileStamp& stamp : preamble->facts.stamps)
      aids.log->add(stamp);
  return preamble;
}

} // namespace cudalint
