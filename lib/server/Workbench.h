#pragma once

#include "driver/Worker.h"
#include "server/Features.h"

#include <chrono>
#include <list>

namespace cudalint::lsp {

/// Keeps the results of the open documents up to date, in forked processes, and publishes their diagnostics.
class Workbench {
public:
  /// Gets null if the document was edited or closed first.
  using WithResult = llvm::unique_function<void(const Document*, const LintResult&)>;
  using WithText = llvm::unique_function<void(const Document*, const std::string&)>;

  Workbench(LintRequest base, protocol::JSONTransport& client) : base_(std::move(base)), client_(client) {}

  /// Opens the document if need be.
  void update(const std::string& uri, std::string text, int64_t version);
  void close(const std::string& uri);
  void markAllStale();
  /// Marks the documents whose config, database or baseline has changed on the disk.
  void checkSettings();

  bool has(const std::string& uri) const { return documents_.contains(uri); }
  bool isOpen(const std::string& file) const;
  /// Calls `use` once the present text of the document, which is open, has its result.
  void whenLinted(const std::string& uri, WithResult use);
  /// Calls `use` with its text after the safe fixes that hold.
  void whenFixed(const std::string& uri, WithText use);

  void startJobs();
  std::vector<int> pipes() const;
  /// Reads from a pipe that is ready.
  void receive(int pipe);

private:
  using Clock = std::chrono::steady_clock;

  struct OpenDocument {
    Document document;
    /// Tells this text, with these settings, from all others.
    uint64_t revision = 0;
    /// Of this revision.
    std::optional<LintResult> result;
    std::vector<WithResult> waiting;
    std::string settingsStamp;
    /// What was last published for it, and for the headers that it includes, by canonical path.
    std::map<std::string, llvm::json::Array> diagnostics;
  };
  struct Job {
    Worker worker;
    llvm::unique_function<void(llvm::Expected<std::string>)> done;
    /// Empty for a job that is no lint.
    std::string lintedUri;
    uint64_t revision = 0;
    Clock::time_point start = Clock::now();
  };

  void markStale(OpenDocument& open);
  void startLint(OpenDocument& open);
  void accept(OpenDocument& open, LintResult result);
  /// `file` is canonical.
  void publish(const std::string& file);
  void send(const std::string& uri, llvm::json::Array diagnostics,
            std::optional<int64_t> version = std::nullopt);

  LintRequest base_;
  protocol::JSONTransport& client_;
  std::map<std::string, OpenDocument> documents_;
  std::list<Job> jobs_;
  uint64_t revisions_ = 0;
};

} // namespace cudalint::lsp
