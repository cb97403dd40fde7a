#include "driver/config/Config.h"

#include "driver/Discovery.h"
#include "driver/Suggestion.h"
#include "driver/config/Values.h"
#include "frontend/setup/CompileCommand.h"
#include "frontend/setup/Paths.h"
#include "frontend/setup/SourceText.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>
#include <yaml-cpp/yaml.h>

namespace cudalint {
namespace {

using llvm::StringRef;
using Strings = std::vector<std::string>;

constexpr std::array<StringRef, 13> kKeys{
    "extend",           "select",   "extend-select", "ignore", "exclude", "per-file-ignores", "arch", "flags",
    "compile-commands", "baseline", "launches",      "sizes",  "prove"};

/// Our own mistakes are thrown as yaml-cpp's are, so that both get their line in one place.
[[noreturn]] void reject(const YAML::Node& node, const llvm::Twine& message) {
  throw YAML::Exception(node.Mark(), message.str());
}

std::string scalarOf(const YAML::Node& node, StringRef expectation) {
  if (!node.IsScalar()) reject(node, "expected " + expectation);
  return node.Scalar();
}

/// Keys with no value are passed over, as when all their items are commented out.
void forEachEntry(const YAML::Node& map, StringRef expectation, llvm::ArrayRef<StringRef> knownKeys,
                  llvm::function_ref<void(StringRef, const YAML::Node&)> visit) {
  if (map.IsNull()) return;
  if (!map.IsMap()) reject(map, "expected " + expectation);
  llvm::StringSet<> seen;
  for (const auto& entry : map) {
    const std::string key = scalarOf(entry.first, "a name");
    if (!knownKeys.empty() && !llvm::is_contained(knownKeys, key)) {
      const std::string hint = didYouMean(key, knownKeys);
      reject(entry.first, "unknown key '" + key + "'" +
                              (hint.empty() ? "; the keys are " + llvm::join(knownKeys, ", ") : hint));
    }
    if (!seen.insert(key).second) reject(entry.first, "'" + key + "' is given twice");
    if (!entry.second.IsNull()) visit(key, entry.second);
  }
}

std::vector<YAML::Node> itemsOf(const YAML::Node& list) {
  if (list.IsScalar()) return {list};
  if (!list.IsSequence()) reject(list, "expected a list, or a string with commas");
  std::vector<YAML::Node> items;
  for (const YAML::Node& item : list)
    if (!item.IsNull()) items.push_back(item);
  return items;
}

Strings checksOf(const YAML::Node& list) {
  Strings checks;
  for (const YAML::Node& item : itemsOf(list))
    for (std::string& check : parseList(scalarOf(item, "the name of a check"))) {
      if (llvm::Error error = validateSelector(check)) reject(item, llvm::toString(std::move(error)));
      checks.push_back(std::move(check));
    }
  return checks;
}

Strings patternsOf(const YAML::Node& list) {
  if (list.IsScalar()) return parseList(list.Scalar());
  Strings patterns;
  for (const YAML::Node& item : itemsOf(list))
    patterns.push_back(scalarOf(item, "a pattern"));
  return patterns;
}

/// A comma parts flags only before a dash, since `arch=compute_80,code=sm_80` is one word.
Strings flagsInString(std::string text) {
  for (size_t at = text.find(','); at != std::string::npos; at = text.find(',', at + 1)) {
    const StringRef rest = StringRef(text).substr(at + 1).ltrim();
    if ((rest.empty() || rest.starts_with("-")) && (at == 0 || text[at - 1] != '\\')) text[at] = ' ';
  }
  return splitShellWords(text);
}

Strings flagsOf(const YAML::Node& list) {
  if (list.IsScalar()) return flagsInString(list.Scalar());
  Strings flags;
  for (const YAML::Node& item : itemsOf(list)) {
    const std::string text = scalarOf(item, "a flag");
    const auto [first, rest] = StringRef(text).split(' ');
    // `-Imy headers` and `-DNAME=a b` are one flag each; `-I include` and `-DA -DB` are two words.
    const bool hasValue = first.contains('=') || (first.size() > 2 && StringRef("ID").contains(first[1]));
    if (!first.starts_with("-") || rest.empty() || (hasValue && !rest.starts_with("-")))
      flags.push_back(text);
    else
      llvm::append_range(flags, splitShellWords(text));
  }
  return flags;
}

Dim3 sizeOf(const YAML::Node& node) {
  Strings extents;
  for (const YAML::Node& item : itemsOf(node))
    extents.push_back(scalarOf(item, kExpectedSize));
  const std::optional<Dim3> size = parseSize(llvm::join(extents, ","));
  if (!size) reject(node, "expected " + kExpectedSize);
  return *size;
}

void requireGlob(StringRef pattern, const YAML::Node& node) {
  if (llvm::Error error = llvm::GlobPattern::create(pattern).takeError())
    reject(node, "'" + pattern + "': " + llvm::toString(std::move(error)));
}

StatedSize statedSizeOf(StringRef scope, StringRef name, const YAML::Node& node) {
  StatedSize size{scope.str(), name.str()};
  forEachEntry(node, "a range, such as {max: 4096}", {"min", "max", "multiple-of"},
               [&](StringRef key, const YAML::Node& value) {
                 int64_t number = 0;
                 if (!llvm::to_integer(scalarOf(value, "a whole number"), number, 10))
                   reject(value, "expected a whole number, not '" + value.Scalar() + "'");
                 (key == "min" ? size.least : key == "max" ? size.most : size.multipleOf) = number;
               });
  if (size.multipleOf.value_or(1) < 1) reject(node, "'multiple-of' must be at least 1");
  if (size.least && size.most &&
      llvm::divideFloorSigned(*size.most, size.multipleOf.value_or(1)) * size.multipleOf.value_or(1) <
          *size.least)
    reject(node, "no value of '" + name + "' meets all of this");
  return size;
}

/// Kernels, or kernels with what is to hold of each.
std::vector<RequiredProof> proofsOf(const YAML::Node& node) {
  std::vector<RequiredProof> proofs;
  if (node.IsMap()) {
    forEachEntry(node, "", {}, [&](StringRef kernel, const YAML::Node& list) {
      const Strings checks = patternsOf(list);
      proofs.push_back({kernel.str(), llvm::is_contained(checks, "data-race"),
                        llvm::is_contained(checks, "out-of-bounds")});
      for (const std::string& check : checks)
        if (check != "data-race" && check != "out-of-bounds")
          reject(list, "expected data-race or out-of-bounds, not '" + check + "'");
    });
  } else {
    for (std::string& kernel : patternsOf(node))
      proofs.push_back({std::move(kernel)});
  }
  for (const RequiredProof& proof : proofs)
    requireGlob(proof.kernel, node);
  return proofs;
}

NamedLaunch launchOf(StringRef kernel, const YAML::Node& node) {
  requireGlob(kernel, node);
  NamedLaunch launch{kernel.str()};
  forEachEntry(node, "a launch, such as {block: 256}", {"block", "grid"},
               [&](StringRef key, const YAML::Node& size) {
                 (key == "block" ? launch.block : launch.grid) = sizeOf(size);
               });
  return launch;
}

/// YAML::LoadAll would find a second document too, but never returns if a comma stands astray.
YAML::Node documentOf(const std::string& text) {
  const YAML::Node document = YAML::Load(text);
  YAML::Mark mark;
  bool hasContent = false;
  bool hasEnded = false;
  for (StringRef line : llvm::split(text, '\n')) {
    if (line.consume_front("---") || line.consume_front("...")) hasEnded = hasContent;
    if (!line.trim().empty() && !line.trim().starts_with("#") && !line.starts_with("%")) {
      if (hasEnded) throw YAML::Exception(mark, "a config is one document; remove the '---' before this");
      if (document.IsNull()) throw YAML::Exception(mark, "expected keys with values");
      hasContent = true;
    }
    ++mark.line;
  }
  return document;
}

std::string causeOf(const YAML::Exception& error) {
  if (dynamic_cast<const YAML::ParserException*>(&error) == nullptr) return error.msg;
  const bool isAboutStar = StringRef(error.msg).contains("anchor") || StringRef(error.msg).contains("alias");
  return "not valid YAML: " + error.msg + (isAboutStar ? "; put what starts with '*' in quotes" : "");
}

class Loader {
public:
  llvm::Expected<std::vector<Config>> run(std::string file) && {
    while (!file.empty()) {
      llvm::Expected<std::string> text = readSource(file);
      if (!text) return text.takeError();
      // As to Clang, the no-break spaces of text copied from a web page are spaces.
      *text = llvm::join(llvm::split(*text, "\xc2\xa0"), " ");
      configs_.insert(configs_.begin(), Config{file});
      try {
        forEachEntry(documentOf(*text), "keys with values, such as 'select: all'", kKeys,
                     [&](StringRef key, const YAML::Node& value) { read(key, value); });
      } catch (const YAML::Exception& error) {
        return llvm::createStringError(shortPath(file) + ":" + llvm::Twine(std::max(error.mark.line, 0) + 1) +
                                       ": " + causeOf(error));
      }
      file = std::exchange(extended_, "");
    }
    return std::move(configs_);
  }

private:
  std::string pathOf(const YAML::Node& node) const {
    return resolvePath(llvm::sys::path::parent_path(configs_.front().file), scalarOf(node, "a path"));
  }

  void readExtend(const YAML::Node& value) {
    extended_ = pathOf(value);
    if (!llvm::sys::fs::is_regular_file(extended_))
      reject(value, "cannot extend '" + shortPath(extended_) + "': there is no such file");
    for (const Config& config : configs_)
      if (llvm::sys::fs::equivalent(config.file, extended_))
        reject(value, "extending '" + shortPath(extended_) + "' makes a cycle");
  }

  void read(StringRef key, const YAML::Node& value) {
    Config& config = configs_.front();
    if (key == "extend") readExtend(value);
    if (key == "select") config.checks.select = checksOf(value);
    if (key == "extend-select") config.checks.extendSelect = checksOf(value);
    if (key == "ignore") config.checks.ignore = checksOf(value);
    if (key == "exclude") config.exclude = patternsOf(value);
    if (key == "flags") config.flags = flagsOf(value);
    if (key == "compile-commands") config.database = pathOf(value);
    if (key == "baseline") config.baseline = pathOf(value);
    if (key == "arch") {
      config.architecture = Architecture::named(scalarOf(value, kExpectedArchitecture));
      if (!config.architecture)
        reject(value, "expected " + kExpectedArchitecture + ", not '" + value.Scalar() + "'");
    }
    if (key == "per-file-ignores")
      forEachEntry(value, "patterns with their checks", {}, [&](StringRef pattern, const YAML::Node& checks) {
        config.perFileIgnores.push_back({pattern.str(), checksOf(checks)});
      });
    if (key == "launches")
      forEachEntry(value, "kernels with their launches", {}, [&](StringRef kernel, const YAML::Node& launch) {
        config.launches.push_back(launchOf(kernel, launch));
      });
    if (key == "prove") config.proofs = proofsOf(value);
    if (key == "sizes")
      forEachEntry(
          value, "kernels or functions with their sizes", {}, [&](StringRef scope, const YAML::Node& sizes) {
            requireGlob(scope, sizes);
            forEachEntry(sizes, "names with their ranges", {}, [&](StringRef name, const YAML::Node& range) {
              config.sizes.push_back(statedSizeOf(scope, name, range));
            });
          });
  }

  std::vector<Config> configs_;
  std::string extended_;
};

} // namespace

llvm::Expected<std::vector<Config>> loadConfigs(const std::string& file) { return Loader().run(file); }

} // namespace cudalint
