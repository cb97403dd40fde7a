// One thread polls the client and the jobs. Everything that reads source runs in a job's process, so nothing
// in a document can stall the server or end it.
#include "server/Server.h"

#include "server/Workbench.h"
#include "storage/Json.h"

#include <llvm/Support/Errno.h>

#include <poll.h>
#include <unistd.h>

namespace cudalint::lsp {
namespace {

namespace json = llvm::json;
using llvm::StringRef;

/// Not every client can watch files, so the settings are looked at this often.
constexpr std::chrono::milliseconds kTick(500);

std::string uriIn(const json::Value& params) {
  return member(params, {"textDocument", "uri"}).getAsString().value_or("").str();
}

/// Whether the client's filter names that kind of action, or one above it.
bool admits(const json::Array& only, StringRef kind) {
  return llvm::any_of(only, [&](const json::Value& wanted) {
    return StringRef(kind.str() + ".").starts_with(wanted.getAsString().value_or("").str() + ".");
  });
}

bool hasSafeFix(const LintResult& result) {
  return llvm::any_of(result.findings,
                      [](const Finding& finding) { return finding.fix && finding.fix->isSafe; });
}

class Server {
public:
  Server(const LintRequest& base, StringRef version)
      : version_(version), client_(llvm::outs()), workbench_(base, client_) {
    rules_.isOpen = [this](const std::string& file) { return workbench_.isOpen(file); };
  }

  bool run() {
    auto lastTick = std::chrono::steady_clock::now();
    while (!hasExited_ && !llvm::outs().has_error()) {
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
  void readClient() {
    std::array<char, 1 << 16> buffer;
    const ssize_t size = llvm::sys::RetryAfterSignal(-1, ::read, STDIN_FILENO, buffer.data(), buffer.size());
    hasExited_ = size == 0 || (size < 0 && errno != EAGAIN);
    if (size > 0) reader_.add({buffer.data(), static_cast<size_t>(size)});
    for (std::optional<std::string> body; !hasExited_ && (body = reader_.next());)
      handle(*body);
  }

  void handle(const std::string& body) {
    llvm::Expected<json::Value> message = parseJson(json::isUTF8(body) ? body : json::fixUTF8(body));
    if (!message) return client_.refuse(nullptr, ErrorCode::ParseError, llvm::toString(message.takeError()));
    const json::Object* fields = message->getAsObject();
    if (fields && (fields->get("result") || fields->get("error"))) return;
    const json::Value& id = member(*message, {"id"});
    const json::Value& params = member(*message, {"params"});
    const std::optional<StringRef> method = member(*message, {"method"}).getAsString();
    if (!method) return client_.refuse(id, ErrorCode::InvalidRequest, "the message has no method");
    if (id != nullptr) return answer(*method, id, params);
    if (*method == "exit") hasExited_ = true;
    if (isInitialized_ && !isShutDown_) heed(*method, params);
  }

  void heed(StringRef method, const json::Value& params) {
    const std::string uri = uriIn(params);
    const int64_t version = member(params, {"textDocument", "version"}).getAsInteger().value_or(0);
    if (method == "textDocument/didOpen" && !uri.empty()) {
      if (const auto text = member(params, {"textDocument", "text"}).getAsString())
        workbench_.update(uri, text->str(), version);
    } else if (method == "textDocument/didChange" && workbench_.has(uri)) {
      const json::Array* changes = member(params, {"contentChanges"}).getAsArray();
      if (changes && !changes->empty())
        if (const auto text = member(changes->back(), {"text"}).getAsString())
          workbench_.update(uri, text->str(), version);
    } else if (method == "textDocument/didClose") {
      workbench_.close(uri);
    } else if (llvm::is_contained({"textDocument/didSave", "workspace/didChangeWatchedFiles",
                                   "workspace/didChangeConfiguration"},
                                  method)) {
      // The cache makes this cheap for the documents that it does not concern.
      workbench_.markAllStale();
    }
  }

  void answer(StringRef method, const json::Value& id, const json::Value& params) {
    if (method == "initialize" && !isInitialized_) return initialize(id, params);
    if (!isInitialized_)
      return client_.refuse(id, ErrorCode::ServerNotInitialized, "'initialize' must come first");
    if (isShutDown_) return client_.refuse(id, ErrorCode::InvalidRequest, "the server is shutting down");
    if (method == "textDocument/hover") return hover(id, params);
    if (method == "textDocument/codeAction") return offerActions(id, params);
    if (method == "workspace/executeCommand") return executeCommand(id, params);
    if (method != "shutdown")
      return client_.refuse(id, ErrorCode::MethodNotFound, "unknown method '" + method + "'");
    isShutDown_ = true;
    client_.reply(id, nullptr);
  }

  void initialize(const json::Value& id, const json::Value& params) {
    isInitialized_ = true;
    rules_.isVersioned =
        member(params, {"capabilities", "workspace", "workspaceEdit", "documentChanges"}) == true;
    constexpr int kWholeText = 1;
    json::Object capabilities{
        {"positionEncoding", "utf-16"},
        {"textDocumentSync", json::Object{{"openClose", true}, {"change", kWholeText}, {"save", true}}},
        {"hoverProvider", true},
        {"codeActionProvider", json::Object{{"codeActionKinds", json::Array{"quickfix", kFixAllKind}}}},
        {"executeCommandProvider", json::Object{{"commands", json::Array{kFixAllCommand}}}}};
    client_.reply(id,
                  json::Object{{"capabilities", std::move(capabilities)},
                               {"serverInfo", json::Object{{"name", "cudalint"}, {"version", version_}}}});
  }

  void refuseAsStale(const json::Value& id) {
    client_.refuse(id, ErrorCode::ContentModified, "the document has changed");
  }

  void hover(const json::Value& id, const json::Value& params) {
    if (!workbench_.has(uriIn(params))) return client_.reply(id, nullptr);
    workbench_.whenLinted(uriIn(params),
                          [this, id, params](const Document* document, const LintResult& result) {
                            if (!document) return refuseAsStale(id);
                            client_.reply(id, hoverAt(member(params, {"position"}), result, *document));
                          });
  }

  void offerActions(const json::Value& id, const json::Value& params) {
    if (!workbench_.has(uriIn(params))) return client_.reply(id, json::Array());
    workbench_.whenLinted(uriIn(params),
                          [this, id, params](const Document* document, const LintResult& result) {
                            if (!document) return refuseAsStale(id);
                            const json::Array* only = member(params, {"context", "only"}).getAsArray();
                            const bool isFiltered = only && !only->empty();
                            json::Array actions;
                            if (!isFiltered || admits(*only, "quickfix"))
                              actions = quickFixesIn(member(params, {"range"}), result, *document, rules_);
                            if (hasSafeFix(result) && isFiltered && admits(*only, kFixAllKind))
                              return offerFixAll(id, document->uri, actions);
                            if (hasSafeFix(result) && !isFiltered) {
                              // Editors ask at every move of the cursor, so the fixes are tried only once
                              // this is chosen.
                              json::Object action = fixAllAction();
                              action["command"] = json::Object{{"title", action["title"]},
                                                               {"command", kFixAllCommand},
                                                               {"arguments", json::Array{document->uri}}};
                              actions.push_back(std::move(action));
                            }
                            client_.reply(id, std::move(actions));
                          });
  }

  void offerFixAll(const json::Value& id, const std::string& uri, const json::Array& others) {
    workbench_.whenFixed(
        uri, [this, id, actions = others](const Document* document, const std::string& text) mutable {
          if (!document) return refuseAsStale(id);
          json::Object action = fixAllAction();
          action["edit"] = editTowards(text, *document, rules_);
          if (text != document->text) actions.push_back(std::move(action));
          client_.reply(id, std::move(actions));
        });
  }

  void executeCommand(const json::Value& id, const json::Value& params) {
    const json::Array* arguments = member(params, {"arguments"}).getAsArray();
    const std::string uri =
        arguments && !arguments->empty() ? arguments->front().getAsString().value_or("").str() : "";
    if (member(params, {"command"}).getAsString() != kFixAllCommand || !workbench_.has(uri))
      return client_.refuse(id, ErrorCode::InvalidParams,
                            "the one command is " + kFixAllCommand + ", with an open document's URI");
    workbench_.whenFixed(uri, [this, id](const Document* document, const std::string& text) {
      if (!document) return refuseAsStale(id);
      if (text != document->text)
        client_.request("workspace/applyEdit", json::Object{{"edit", editTowards(text, *document, rules_)}});
      client_.reply(id, nullptr);
    });
  }

  StringRef version_;
  MessageReader reader_;
  Client client_;
  Workbench workbench_;
  EditRules rules_;
  bool isInitialized_ = false;
  bool isShutDown_ = false;
  bool hasExited_ = false;
};

} // namespace

bool serve(const LintRequest& base, StringRef version) { return Server(base, version).run(); }

} // namespace cudalint::lsp
