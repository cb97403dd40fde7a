#include "Fuzzer.h"
#include "server/Protocol.h"

namespace {

template <typename... Params>
void decodeAs(const llvm::json::Value& params) {
  (llvm::consumeError(llvm::lsp::MessageHandler::parse<Params>(params, "any", "request").takeError()), ...);
}

/// Hands over one body, since the framing is LLVM's.
class OneBody : public llvm::lsp::JSONTransportInput {
public:
  explicit OneBody(std::string body) : body_(std::move(body)) {}

  bool hasError() const override { return false; }
  bool isEndOfInput() const override { return false; }
  llvm::LogicalResult readDelimitedMessage(std::string&) override { return llvm::failure(); }
  llvm::LogicalResult readStandardMessage(std::string& body) override {
    body = body_;
    return llvm::success();
  }

private:
  std::string body_;
};

} // namespace

void cudalint::fuzz(const std::string& input) {
  using namespace lsp;
  OneBody body(input);
  std::string answers;
  llvm::raw_string_ostream out(answers);
  protocol::JSONTransport client(stdin, out);
  if (const std::optional<Message> message = readMessage(body, client))
    decodeAs<InitializeParams, ChangeParams, HoverParams, ActionParams, CommandParams>(message->params);
  require(llvm::json::isUTF8(answers));
}
