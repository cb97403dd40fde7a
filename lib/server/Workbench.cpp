#include "server/Workbench.h"

#include "driver/Serialization.h"
#include "driver/config/SettingsStamp.h"
#include "frontend/setup/Paths.h"
#include "report/Addressing.h"

#include <llvm/Support/xxhash.h>

#include <set>

namespace cudalint::lsp {
namespace {

namespace json = llvm::json;

/// A lint of outdated text is left this long to cache its preamble, or steady typing would never let one be
/// built.
constexpr std::chrono::seconds kGrace(3);

std::string lintToBytes(const LintRequest& request) {
  llvm::Expected<LintResult> result = lint(request);
  return serialize(result ? *result : LintResult{.failures = {llvm::toString(result.takeError())}});
}

std::string fixedTextOf(const Document& document, const LintRequest& base) {
  const std::optional<FixResult> fixed =
      llvm::expectedToOptional(lintAndFix(document.requestFrom(base), /*allowsUnsafe=*/false));
  return fixed && !fixed->changes.empty() ? fixed->changes.front().after : document.text;
}

} // namespace

void Workbench::update(const std::string& uri, std::string text, int64_t version) {
  const bool isNew = !has(uri);
  OpenDocument& open = documents_[uri];
  const std::string path =
      report::pathOfUri(uri).value_or("untitled-" + std::to_string(llvm::xxh3_64bits(uri)) + ".cu");
  open.document = {uri, absolutePath(path), std::move(text), version};
  // What its includers found may stand under another spelling of its URI.
  const std::string file = canonicalPath(open.document.path);
  const auto mentionsIt = [&](const auto& other) { return other.second.diagnostics.contains(file); };
  if (isNew && report::uriOf(file) != uri && llvm::any_of(documents_, mentionsIt))
    send(report::uriOf(file), {});
  markStale(open);
  for (WithResult& use : std::exchange(open.waiting, {}))
    use(nullptr, {});
}

void Workbench::close(const std::string& uri) {
  auto closed = documents_.extract(uri);
  if (!closed) return;
  std::erase_if(jobs_, [&](const Job& job) { return job.lintedUri == uri; });
  for (WithResult& use : closed.mapped().waiting)
    use(nullptr, {});
  if (report::uriOf(canonicalPath(closed.mapped().document.path)) != uri) send(uri, {});
  for (const std::string& file : llvm::make_first_range(closed.mapped().diagnostics))
    publish(file);
}

void Workbench::markStale(OpenDocument& open) {
  open.revision = ++revisions_;
  open.result.reset();
}

void Workbench::markAllStale() {
  for (OpenDocument& open : llvm::make_second_range(documents_))
    markStale(open);
}

void Workbench::checkSettings() {
  for (OpenDocument& open : llvm::make_second_range(documents_))
    if (open.result && stampOfSettings(base_, open.document.path) != open.settingsStamp) markStale(open);
}

bool Workbench::isOpen(const std::string& file) const {
  return llvm::any_of(documents_, [&](const auto& entry) {
    return canonicalPath(entry.second.document.path) == canonicalPath(file);
  });
}

void Workbench::whenLinted(const std::string& uri, WithResult use) {
  OpenDocument& open = documents_.at(uri);
  if (open.result)
    use(&open.document, *open.result);
  else
    open.waiting.push_back(std::move(use));
}

void Workbench::whenFixed(const std::string& uri, WithText use) {
  const Document document = documents_.at(uri).document;
  auto done = [this, document, use = std::move(use)](llvm::Expected<std::string> text) mutable {
    const auto open = documents_.find(document.uri);
    const bool isCurrent = open != documents_.end() && open->second.document.text == document.text;
    use(isCurrent ? &open->second.document : nullptr,
        llvm::expectedToOptional(std::move(text)).value_or(document.text));
  };
  llvm::Expected<Worker> worker = Worker::start([&] { return fixedTextOf(document, base_); });
  if (worker)
    jobs_.push_back({std::move(*worker), std::move(done)});
  else
    done(worker.takeError());
}

void Workbench::startJobs() {
  std::erase_if(jobs_, [&](const Job& job) {
    return !job.lintedUri.empty() && job.revision != documents_.at(job.lintedUri).revision &&
           Clock::now() - job.start > kGrace;
  });
  // With two at least, one file that hangs holds up no other.
  const unsigned most = std::max(workerCount(base_.jobs), 2U);
  for (auto& [uri, open] : documents_)
    if (!open.result && jobs_.size() < most && std::ranges::find(jobs_, uri, &Job::lintedUri) == jobs_.end())
      startLint(open);
}

void Workbench::startLint(OpenDocument& open) {
  open.settingsStamp = stampOfSettings(base_, open.document.path);
  // Closing the document ends its job, so the reference stays good.
  auto done = [this, &open, revision = open.revision](llvm::Expected<std::string> answer) {
    llvm::Expected<LintResult> result = answer ? deserialize(*answer) : answer.takeError();
    LintResult outcome =
        result ? std::move(*result)
               : LintResult{.failures = {"cannot lint this file: " + llvm::toString(result.takeError())}};
    if (revision == open.revision) accept(open, std::move(outcome));
  };
  llvm::Expected<Worker> worker =
      Worker::start([&] { return lintToBytes(open.document.requestFrom(base_)); });
  if (worker)
    jobs_.push_back({std::move(*worker), std::move(done), open.document.uri, open.revision});
  else
    done(worker.takeError());
}

std::vector<int> Workbench::pipes() const {
  std::vector<int> pipes;
  pipes.reserve(jobs_.size());
  for (const Job& job : jobs_)
    pipes.push_back(job.worker.pipe());
  return pipes;
}

void Workbench::receive(int pipe) {
  const auto found = llvm::find_if(jobs_, [&](const Job& job) { return job.worker.pipe() == pipe; });
  if (found == jobs_.end() || found->worker.receive()) return;
  Job job = std::move(*found);
  jobs_.erase(found);
  job.done(job.worker.finish());
}

void Workbench::accept(OpenDocument& open, LintResult result) {
  std::set<std::string> files;
  for (const std::string& file : llvm::make_first_range(open.diagnostics))
    files.insert(file);
  open.diagnostics = diagnosticsOf(result, open.document);
  for (const std::string& file : llvm::make_first_range(open.diagnostics))
    files.insert(file);
  open.result = std::move(result);
  for (const std::string& file : files)
    publish(file);
  for (WithResult& use : std::exchange(open.waiting, {}))
    use(&open.document, *open.result);
}

/// An open file shows its own result. Any other shows what the documents that include it have found.
void Workbench::publish(const std::string& file) {
  const auto isFile = [&](const OpenDocument& open) { return canonicalPath(open.document.path) == file; };
  const bool isOpenHere = isOpen(file);
  json::Array merged;
  for (const OpenDocument& open : llvm::make_second_range(documents_)) {
    const auto found = open.diagnostics.find(file);
    if (found == open.diagnostics.end()) continue;
    if (isOpenHere && isFile(open) && open.result)
      send(open.document.uri, found->second, open.document.version);
    for (const json::Value& diagnostic : found->second)
      if (!isOpenHere && !llvm::is_contained(merged, diagnostic)) merged.push_back(diagnostic);
  }
  if (!isOpenHere) send(report::uriOf(file), std::move(merged));
}

void Workbench::send(const std::string& uri, json::Array diagnostics, std::optional<int64_t> version) {
  json::Object params{{"uri", uri}, {"diagnostics", std::move(diagnostics)}};
  if (version) params["version"] = *version;
  client_.notify("textDocument/publishDiagnostics", std::move(params));
}

} // namespace cudalint::lsp
