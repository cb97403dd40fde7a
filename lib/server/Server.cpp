// One thread polls the client and the jobs, and calls LLVM's blocking reader only once a message has begun.
// Everything that reads source runs in a job's process, so nothing in a document can stall the server or end
// it.
#include "server/Server.h"

#include "server/Workbench.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace cudalint::lsp {
namespace {

namespace json = llvm::json;
using llvm::StringRef;
using protocol::ErrorCode;
using Reply = protocol::Callback<json::Value>;

/// Not every client can watch files, so the settings are looked at this often.
constexpr std::chrono::milliseconds kTick(500);

/// Whether the client's filter names that kind of action, or one above it.
bool admits(llvm::ArrayRef<std::string> only, StringRef kind) {
  return llvm::any_of(
      only, [&](const std::string& wanted) { return (kind.str() + ".").starts_with(wanted + "."); });
}

bool hasSafeFix(const LintResult& result) {
  return llvm::any_of(result.findings,
                      [](const Finding& finding) { return finding.fix && finding.fix->isSafe; });
}

llvm::Error staleness() { return refusal(ErrorCode::ContentModified, "the document has changed"); }

bool clientHasWritten() {
  pollfd client{.fd = STDIN_FILENO, .events = POLLIN};
  return poll(&client, 1, 0) > 0;
}

class Server {
public:
  Server(const LintRequest& base, StringRef version) : version_(version), workbench_(base, client_) {
    rules_.isOpen = [this](const std::string& file) { return workbench_.isOpen(file); };
    handler_.method("initialize", this, &Server::initialize);
    handler_.method("shutdown", this, &Server::shutDown);
    handler_.method("textDocument/hover", this, &Server::hover);
    handler_.method("textDocument/codeAction", this, &Server::offerActions);
    handler_.method("workspace/executeCommand", this, &Server::executeCommand);
    handler_.notification("textDocument/didOpen", this, &Server::open);
    handler_.notification("textDocument/didChange", this, &Server::change);
    handler_.notification("textDocument/didClose", this, &Server::close);
    handler_.notification("textDocument/didSave", this, &Server::reload);
    handler_.notification("workspace/didChangeWatchedFiles", this, &Server::reload);
    handler_.notification("workspace/didChangeConfiguration", this, &Server::reload);
  }

  bool run() {
    auto lastTick = std::chrono::steady_clock::now();
    while (isRunning()) {
      workbench_.startJobs();
      std::vector<pollfd> sources{{.fd = STDIN_FILENO, .events = POLLIN}};
      for (const int pipe : workbench_.pipes())
        sources.push_back({.fd = pipe, .events = POLLIN});
      poll(sources.data(), sources.size(), kTick.count());
      // The client comes first, so that a result is not published for text that it has already changed.
      const auto ready = llvm::find_if(sources, [](const pollfd& source) { return source.revents != 0; });
      if (ready == sources.begin())
        readClient();
      else if (ready != sources.end())
        workbench_.receive(ready->fd);
      if (std::chrono::steady_clock::now() - lastTick < kTick) continue;
      lastTick = std::chrono::steady_clock::now();
      workbench_.checkSettings();
    }
    return isShutDown_;
  }

private:
  bool isRunning() const {
    return !hasExited_ && !input_.isEndOfInput() && !input_.hasError() && !llvm::outs().has_error();
  }

  /// Takes all that has come, so that no lint starts on text that the next message replaces.
  void readClient() {
    while (isRunning() && clientHasWritten())
      if (std::optional<Message> message = readMessage(input_, client_)) dispatch(std::move(*message));
  }

  void dispatch(Message message) {
    if (message.id == nullptr) {
      hasExited_ = message.method == "exit";
      if (isInitialized_ && !isShutDown_) handler_.onNotify(message.method, std::move(message.params));
    } else if (llvm::Error error = checkTurnOf(message.method)) {
      client_.reply(std::move(message.id), std::move(error));
    } else {
      handler_.onCall(message.method, std::move(message.params), std::move(message.id));
    }
  }

  llvm::Error checkTurnOf(StringRef method) const {
    if (!isInitialized_ && method != "initialize")
      return refusal(ErrorCode::ServerNotInitialized, "'initialize' must come first");
    if (isInitialized_ && method == "initialize")
      return refusal(ErrorCode::InvalidRequest, "'initialize' may come only once");
    if (isShutDown_) return refusal(ErrorCode::InvalidRequest, "the server is shutting down");
    return llvm::Error::success();
  }

  void initialize(const InitializeParams& params, Reply reply) {
    isInitialized_ = true;
    rules_.isVersioned = params.hasVersionedEdits;
    abilities_ = params;
    constexpr int kWholeText = static_cast<int>(protocol::TextDocumentSyncKind::Full);
    json::Object capabilities{
        {"positionEncoding", "utf-16"},
        {"textDocumentSync", json::Object{{"openClose", true}, {"change", kWholeText}, {"save", true}}},
        {"hoverProvider", true},
        {"codeActionProvider", params.appliesEdits},
        {"executeCommandProvider", json::Object{{"commands", json::Array{kFixAllCommand, kEditCommand}}}}};
    if (params.takesActionLiterals)
      capabilities["codeActionProvider"] =
          json::Object{{"codeActionKinds", json::Array{protocol::CodeAction::kQuickFix, kFixAllKind}}};
    reply(json::Object{{"capabilities", std::move(capabilities)},
                       {"serverInfo", json::Object{{"name", "cudalint"}, {"version", version_}}}});
  }

  void shutDown(const protocol::NoParams&, Reply reply) {
    isShutDown_ = true;
    reply(nullptr);
  }

  void open(const DocumentParams& document) {
    if (!document.uri.empty() && document.text)
      workbench_.update(document.uri, *document.text, document.version.value_or(0));
  }

  void change(const ChangeParams& params) {
    if (workbench_.has(params.document.uri) && !params.changes.empty())
      workbench_.update(params.document.uri, params.changes.back().text, params.document.version.value_or(0));
  }

  void close(const DocumentParams& document) { workbench_.close(document.uri); }

  /// The cache makes this cheap for the documents that it does not concern.
  void reload(const protocol::NoParams&) { workbench_.markAllStale(); }

  void hover(const HoverParams& params, Reply reply) {
    if (!workbench_.has(params.document.uri)) return reply(nullptr);
    auto answer = [params, reply = std::move(reply)](const Document* document,
                                                     const LintResult& result) mutable {
      if (!document) return reply(staleness());
      reply(json::Value(hoverAt(params.position, result, *document)));
    };
    workbench_.whenLinted(params.document.uri, std::move(answer));
  }

  void offerActions(const ActionParams& params, Reply reply) {
    const bool canEdit = abilities_.takesActionLiterals || abilities_.appliesEdits;
    if (!workbench_.has(params.document.uri) || !params.range || !canEdit) return reply(json::Array());
    auto answer = [this, params, reply = std::move(reply)](const Document* document,
                                                           const LintResult& result) mutable {
      if (!document) return reply(staleness());
      offerActionsFor(*document, result, params, std::move(reply));
    };
    workbench_.whenLinted(params.document.uri, std::move(answer));
  }

  void offerActionsFor(const Document& document, const LintResult& result, const ActionParams& params,
                       Reply reply) {
    json::Array actions;
    if (params.only.empty() || admits(params.only, protocol::CodeAction::kQuickFix))
      actions = quickFixesIn(*params.range, result, document, rules_);
    if (hasSafeFix(result) &&
        (params.only.empty() ? !abilities_.appliesEdits : admits(params.only, kFixAllKind)))
      return offerFixAll(document.uri, std::move(actions), std::move(reply));
    // Editors ask at every move of the cursor, so the fixes are tried only once this is chosen.
    if (hasSafeFix(result) && params.only.empty()) actions.push_back(fixAllByCommand(document));
    reply(inClientsForm(std::move(actions)));
  }

  json::Array inClientsForm(json::Array actions) const {
    return abilities_.takesActionLiterals ? std::move(actions) : asCommands(std::move(actions));
  }

  void offerFixAll(const std::string& uri, json::Array others, Reply reply) {
    auto answer = [this, actions = std::move(others),
                   reply = std::move(reply)](const Document* document, const std::string& text) mutable {
      if (!document) return reply(staleness());
      if (text != document->text) actions.push_back(fixAllByEdit(editTowards(text, *document, rules_)));
      reply(inClientsForm(std::move(actions)));
    };
    workbench_.whenFixed(uri, std::move(answer));
  }

  void executeCommand(const CommandParams& params, Reply reply) {
    if (!abilities_.appliesEdits)
      return reply(refusal(ErrorCode::InvalidRequest, "commands need the capability workspace.applyEdit"));
    const json::Value argument = params.arguments.empty() ? nullptr : params.arguments.front();
    if (params.command == kEditCommand && argument.getAsObject()) {
      askToApply(argument);
      return reply(nullptr);
    }
    const std::string uri = argument.getAsString().value_or("").str();
    if (params.command != kFixAllCommand || !workbench_.has(uri))
      return reply(refusal(ErrorCode::InvalidParams, "the commands are " + kFixAllCommand +
                                                         ", with an open document's URI, and " +
                                                         kEditCommand + ", with an edit"));
    auto answer = [this, reply = std::move(reply)](const Document* document,
                                                   const std::string& text) mutable {
      if (!document) return reply(staleness());
      if (text != document->text) askToApply(editTowards(text, *document, rules_));
      reply(nullptr);
    };
    workbench_.whenFixed(uri, std::move(answer));
  }

  void askToApply(json::Value edit) {
    client_.call("workspace/applyEdit", json::Object{{"edit", std::move(edit)}}, ++requests_);
  }

  StringRef version_;
  protocol::JSONTransportInputOverFile input_{stdin};
  protocol::JSONTransport client_{stdin, llvm::outs()};
  protocol::MessageHandler handler_{client_};
  Workbench workbench_;
  InitializeParams abilities_;
  EditRules rules_;
  int64_t requests_ = 0;
  bool isInitialized_ = false;
  bool isShutDown_ = false;
  bool hasExited_ = false;
};

} // namespace

bool serve(const LintRequest& base, StringRef version) {
  // `poll` cannot see what a buffer holds, and the reader takes a pause within a message for its end.
  std::setvbuf(stdin, nullptr, _IONBF, 0);
  fcntl(STDIN_FILENO, F_SETFL, fcntl(STDIN_FILENO, F_GETFL) & ~O_NONBLOCK);
  return Server(base, version).run();
}

} // namespace cudalint::lsp
