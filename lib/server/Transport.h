// LLVM's own LSP transport blocks until the next message, and so could not also wait for a lint to end.
#pragma once

#include <llvm/Support/JSON.h>

namespace cudalint::lsp {

/// Cuts a stream of bytes into the bodies of messages. What is no message is passed over.
class MessageReader {
public:
  void add(llvm::StringRef bytes) { pending_ += bytes; }
  /// Nothing until a whole one has come.
  std::optional<std::string> next();

private:
  std::string pending_;
};

enum class ErrorCode : int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
  ContentModified = -32801,
};

class Client {
public:
  explicit Client(llvm::raw_ostream& out) : out_(out) {}

  void notify(llvm::StringRef method, llvm::json::Value params);
  /// Its answer is ignored.
  void request(llvm::StringRef method, llvm::json::Value params);
  void reply(const llvm::json::Value& id, llvm::json::Value result);
  void refuse(const llvm::json::Value& id, ErrorCode code, const llvm::Twine& message);

private:
  void send(llvm::json::Object message);

  llvm::raw_ostream& out_;
  int64_t requests_ = 0;
};

/// The value that those keys lead to; null if they lead nowhere.
const llvm::json::Value& member(const llvm::json::Value& value, std::initializer_list<llvm::StringRef> keys);

} // namespace cudalint::lsp
