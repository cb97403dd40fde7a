#include "frontend/setup/IncludeGraph.h"

#include <llvm/Support/Path.h>

#include <array>
#include <queue>

namespace cudalint {

IncludeGraph::IncludeGraph(llvm::StringRef mainFile, llvm::StringRef directory,
                           llvm::ArrayRef<std::string> forcedIncludes, HeaderSearch& search,
                           SourceOutlines& outlines) {
  // Files that are surely included come first, so that their needs decide the order of the search.
  std::array<std::queue<std::pair<llvm::StringRef, Route>>, 2> queues;
  const auto reach = [&](llvm::StringRef file, Route route) {
    if (!file.empty()) queues[route.isConditional].emplace(file, route);
  };
  reach(mainFile, {});
  for (const std::string& header : forcedIncludes)
    reach(search.find({header}, directory), {"", 1});

  for (auto& queue : queues) {
    for (; !queue.empty(); queue.pop()) {
      const auto [file, route] = queue.front();
      const auto [node, isNew] = nodes_.try_emplace(file, Node{route});
      if (!isNew) continue;
      for (const IncludeDirective& include : outlines.of(file).includes) {
        // A wrapper `blas.h` that includes <blas.h> means some other file.
        const bool isWrapped = include.isAngled && include.name == llvm::sys::path::filename(file);
        const llvm::StringRef from = file == mainFile ? directory : llvm::sys::path::parent_path(file);
        const llvm::StringRef target = isWrapped ? "" : search.find(include, from);
        node->second.edges.push_back({&include, target});
        reach(target, {file, route.depth + 1, route.isConditional || include.isConditional});
      }
    }
  }
}

std::vector<llvm::StringRef> IncludeGraph::files() const {
  std::vector<llvm::StringRef> all(nodes_.keys().begin(), nodes_.keys().end());
  llvm::sort(all);
  return all;
}

const IncludeGraph::Route* IncludeGraph::routeTo(llvm::StringRef file) const {
  const auto node = nodes_.find(file);
  return node == nodes_.end() ? nullptr : &node->second.route;
}

bool IncludeGraph::surelyIncludes(llvm::StringRef file) const {
  const Route* route = routeTo(file);
  return route && !route->isConditional;
}

llvm::DenseSet<llvm::StringRef> IncludeGraph::filesLeadingTo(llvm::DenseSet<llvm::StringRef> leading) const {
  const auto leads = [&](const Edge& edge) { return leading.contains(edge.target); };
  for (size_t known = 0; std::exchange(known, leading.size()) != leading.size();)
    for (const auto& [includer, node] : nodes_)
      if (llvm::any_of(node.edges, leads)) leading.insert(includer);
  return leading;
}

std::vector<std::string> IncludeGraph::headersBefore(llvm::StringRef file) const {
  const llvm::DenseSet<llvm::StringRef> leading = filesLeadingTo({file});
  std::vector<std::string> headers;
  for (llvm::StringRef includer = routeTo(file)->includer; !includer.empty();
       file = std::exchange(includer, routeTo(includer)->includer)) {
    std::vector<std::string> earlier;
    for (const Edge& edge : nodes_.at(includer).edges) {
      if (edge.target == file) break;
      if (!edge.directive->isConditional && !leading.contains(edge.target))
        earlier.push_back(edge.target.empty() ? edge.directive->name : edge.target.str());
    }
    headers.insert(headers.begin(), earlier.begin(), earlier.end());
  }
  return headers;
}

std::vector<std::string>
IncludeGraph::includesLeadingTo(llvm::StringRef file,
                                llvm::function_ref<bool(llvm::StringRef)> isSought) const {
  const llvm::DenseSet<llvm::StringRef> leading =
      filesLeadingTo({llvm::from_range, llvm::make_filter_range(nodes_.keys(), isSought)});
  std::vector<std::string> names;
  for (const Edge& edge : nodes_.at(file).edges)
    if (leading.contains(edge.target)) names.push_back(edge.directive->name);
  return names;
}

} // namespace cudalint
