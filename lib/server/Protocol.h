// What the server adds to LLVM's LSP library. LLVM's own parameter types take only the URIs of files, and a
// buffer that was never saved has another, such as `untitled:1`.
#pragma once

#include <llvm/Support/LSP/Transport.h>

namespace cudalint::lsp {

namespace protocol = llvm::lsp;

struct Message {
  std::string method;
  /// Null for a notification.
  llvm::json::Value id = nullptr;
  llvm::json::Value params = nullptr;
};

/// Nothing for a response, or for what is no message; the client is told of that. LLVM's own loop would end
/// there, or overflow its stack on deep nesting.
std::optional<Message> readMessage(protocol::JSONTransportInput& input, protocol::JSONTransport& client);

llvm::Error refusal(protocol::ErrorCode code, const llvm::Twine& message);

/// JSON holds only Unicode, so stray bytes become U+FFFD.
std::string unicodeOf(llvm::StringRef text);

struct InitializeParams {
  /// The client can refuse an edit that was made for an older version.
  bool hasVersionedEdits = false;
  /// Otherwise it takes only commands for code actions.
  bool takesActionLiterals = false;
  /// The server may ask it to apply an edit.
  bool appliesEdits = false;
};

struct DocumentParams {
  std::string uri;
  /// Where the method has them.
  std::optional<int64_t> version;
  std::optional<std::string> text;
};

struct ChangeParams {
  DocumentParams document;
  std::vector<protocol::TextDocumentContentChangeEvent> changes;
};

struct HoverParams {
  DocumentParams document;
  protocol::Position position;
};

struct ActionParams {
  DocumentParams document;
  /// Absent if it is malformed.
  std::optional<protocol::Range> range;
  /// The kinds of action that are wanted; all if empty.
  std::vector<std::string> only;
};

struct CommandParams {
  std::string command;
  std::vector<llvm::json::Value> arguments;
};

bool fromJSON(const llvm::json::Value& value, InitializeParams& params, llvm::json::Path path);
bool fromJSON(const llvm::json::Value& value, DocumentParams& params, llvm::json::Path path);
bool fromJSON(const llvm::json::Value& value, ChangeParams& params, llvm::json::Path path);
bool fromJSON(const llvm::json::Value& value, HoverParams& params, llvm::json::Path path);
bool fromJSON(const llvm::json::Value& value, ActionParams& params, llvm::json::Path path);
bool fromJSON(const llvm::json::Value& value, CommandParams& params, llvm::json::Path path);

/// `value` as JSON, with fields that LLVM's type for it lacks.
template <typename T>
llvm::json::Value withFields(const T& value, llvm::json::Object fields) {
  llvm::json::Value json = toJSON(value);
  for (auto& [key, field] : fields)
    (*json.getAsObject())[key] = std::move(field);
  return json;
}

} // namespace cudalint::lsp
