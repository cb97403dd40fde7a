#include "driver/config/ShowSettings.h"

#include "driver/Discovery.h"
#include "driver/config/Settings.h"
#include "frontend/setup/Paths.h"
#include "report/Printable.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FileSystem.h>
#include <yaml-cpp/yaml.h>

namespace cudalint {
namespace {

YAML::Node onOneLine(const auto& value) {
  YAML::Node node(value);
  node.SetStyle(YAML::EmitterStyle::Flow);
  return node;
}

YAML::Node nodeOf(const Dim3& size) { return onOneLine(std::vector{size.x, size.y, size.z}); }

YAML::Node nodeOf(const Settings& settings) {
  YAML::Node node;
  node["select"] = YAML::Node(YAML::NodeType::Sequence);
  for (const Check& check : allChecks())
    if (llvm::is_contained(settings.checks, &check))
      node["select"].push_back(std::string(check.name));
    else if (check.group == CheckGroup::Always)
      node["ignore"].push_back(std::string(check.name));
  for (const Config& config : settings.configs) {
    for (const std::string& pattern : config.exclude)
      node["exclude"].push_back(pattern);
    for (const PerFileIgnore& ignore : config.perFileIgnores)
      for (const std::string& check : ignore.checks)
        node["per-file-ignores"][ignore.pattern].push_back(check);
    for (const std::string& flag : config.flags)
      node["flags"].push_back(flag);
  }
  for (const std::string& flag : settings.plan.flags)
    node["flags"].push_back(flag);
  if (settings.plan.architecture) node["arch"] = settings.plan.architecture->str();
  if (!settings.plan.database.empty()) node["compile-commands"] = shortPath(settings.plan.database);
  if (!settings.baseline.empty()) node["baseline"] = shortPath(settings.baseline);
  for (const NamedLaunch& launch : settings.launches) {
    if (launch.block) node["launches"][launch.kernel]["block"] = nodeOf(*launch.block);
    if (launch.grid) node["launches"][launch.kernel]["grid"] = nodeOf(*launch.grid);
  }
  for (const RequiredProof& proof : settings.proofs) {
    if (proof.isRaceFree) node["prove"][proof.kernel].push_back("data-race");
    if (proof.isInBounds) node["prove"][proof.kernel].push_back("out-of-bounds");
  }
  for (const StatedSize& size : settings.sizes)
    for (const auto& [key, value] :
         {std::pair{"min", size.least}, {"max", size.most}, {"multiple-of", size.multipleOf}})
      if (value) node["sizes"][size.scope][size.name][key] = *value;
  return node;
}

} // namespace

llvm::Error showSettings(const LintRequest& request, llvm::raw_ostream& out) {
  llvm::Expected<SettingsFinder> finder = SettingsFinder::open(request);
  if (!finder) return finder.takeError();
  llvm::SetVector<const Settings*> distinct;
  for (const std::string& given : request.paths.empty() ? std::vector<std::string>{"."} : request.paths) {
    const std::string path = absolutePath(given);
    distinct.insert(llvm::sys::fs::is_directory(path) ? &finder->ofDirectory(path) : &finder->ofFile(path));
  }
  for (const Settings* settings : distinct) {
    if (settings->failure) return llvm::createStringError(*settings->failure);
    if (settings != distinct.front()) out << "---\n";
    if (settings->configs.empty()) out << "# No config file\n";
    for (const Config& config : llvm::reverse(settings->configs))
      out << "# From " << printable(shortPath(config.file)) << '\n';
    out << YAML::Dump(nodeOf(*settings)) << '\n';
  }
  return llvm::Error::success();
}

} // namespace cudalint
