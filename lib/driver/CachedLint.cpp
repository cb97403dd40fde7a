#include "driver/CachedLint.h"

#include "driver/Serialization.h"
#include "support/Bytes.h"

#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

struct Provenance {
  /// Of the bytes that were given in place of the main file and its companions.
  uint64_t contentsHash = 0;
  std::vector<FileStamp> stamps;
};

std::string keyOf(const CompileSetup& setup, const UnitOptions& options) {
  std::string key = "result" + keyOf(setup) + toBytes(setup.file, setup.contents.has_value());
  // The result of a fix that is being tried must not displace that of the files as they are.
  for (const auto& [path, bytes] : setup.overlay)
    key += toBytes(path, llvm::xxh3_64bits(bytes));
  for (const CompileSetup& companion : setup.companions)
    key += keyOf(companion) + toBytes(companion.file, companion.contents.has_value());
  for (const Check* check : options.checks)
    key += toBytes(std::string(check->name));
  for (const NamedLaunch& launch : options.launches) {
    key += toBytes(launch.kernel);
    for (const std::optional<Dim3>& size : {launch.block, launch.grid})
      key += size ? size->str() : "()";
  }
  return key + toBytes(options.sizes, options.provesAll, options.requiredProofs, setup.programArguments,
                       options.comparison, std::string(options.card ? options.card->name : ""));
}

uint64_t hashOfGivenContents(const CompileSetup& setup) {
  std::string contents = toBytes(setup.contents);
  for (const CompileSetup& companion : setup.companions)
    contents += toBytes(companion.contents);
  return llvm::xxh3_64bits(contents);
}

} // namespace

LintResult
lintThroughCache(const CompileSetup& setup, UnitOptions options,
                 llvm::function_ref<LintResult(const CompileSetup&, const UnitOptions&)> lintUnit) {
  const Cache* cache = options.aids.cache;
  if (cache == nullptr || !options.resources.empty() || !options.inspection.isOrdinary())
    return lintUnit(setup, options);

  const std::string key = keyOf(setup, options);
  const uint64_t contentsHash = hashOfGivenContents(setup);
  if (const std::optional<Cache::Entry> entry = cache->load(key)) {
    const std::optional<Provenance> provenance = fromBytes<Provenance>(entry->description);
    if (provenance && provenance->contentsHash == contentsHash && areCurrent(provenance->stamps, setup))
      if (std::optional<LintResult> result = llvm::expectedToOptional(deserialize(entry->payload)))
        return std::move(*result);
    // A file that has changed once is likely to change again.
    options.aids.effort = ParseAids::Effort::LeadingIncludes;
  }

  FileLog log;
  options.aids.log = &log;
  LintResult result = lintUnit(setup, options);
  if (result.failures.empty())
    cache->save(key, toBytes(Provenance{contentsHash, log.stamps()}), serialize(result));
  return result;
}

} // namespace cudalint
