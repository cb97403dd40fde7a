#include "server/Transport.h"

#include "report/JsonText.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::lsp {
namespace {

namespace json = llvm::json;

constexpr llvm::StringLiteral kLength = "Content-Length:";
constexpr size_t kMostBodyBytes = 256 << 20;

} // namespace

std::optional<std::string> MessageReader::next() {
  while (true) {
    llvm::StringRef rest = pending_;
    const size_t start = rest.find_insensitive(kLength);
    if (start == llvm::StringRef::npos) {
      pending_ = rest.take_back(kLength.size()).str();
      return std::nullopt;
    }
    rest = rest.drop_front(start + kLength.size());
    const size_t blankLine = std::min(rest.find("\n\r\n"), rest.find("\n\n"));
    if (blankLine == llvm::StringRef::npos) return std::nullopt;

    const llvm::StringRef headers = rest.take_front(blankLine);
    size_t length = 0;
    if (headers.contains_insensitive(kLength) ||
        !llvm::to_integer(headers.split('\n').first.trim(), length, /*Base=*/10) || length > kMostBodyBytes) {
      pending_ = rest.str();
      continue;
    }
    rest = rest.drop_front(rest.find('\n', blankLine + 1) + 1);
    // JSON holds no raw line end after these words, so they start the next message: this one was cut short.
    for (size_t at = 0; (at = rest.take_front(length + kLength.size()).find(kLength, at)) < length; ++at)
      if (rest.substr(at + kLength.size()).ltrim(" 0123456789").starts_with("\r\n")) length = at;
    if (rest.size() < length) return std::nullopt;
    std::string body = rest.take_front(length).str();
    pending_ = rest.drop_front(length).str();
    return body;
  }
}

void Client::notify(llvm::StringRef method, json::Value params) {
  send(json::Object{{"method", method}, {"params", std::move(params)}});
}

void Client::request(llvm::StringRef method, json::Value params) {
  send(json::Object{{"id", ++requests_}, {"method", method}, {"params", std::move(params)}});
}

void Client::reply(const json::Value& id, json::Value result) {
  send(json::Object{{"id", id}, {"result", std::move(result)}});
}

void Client::refuse(const json::Value& id, ErrorCode code, const llvm::Twine& message) {
  send(json::Object{{"id", id},
                    {"error", json::Object{{"code", static_cast<int>(code)},
                                           {"message", report::stringOf(message.str())}}}});
}

void Client::send(json::Object message) {
  message["jsonrpc"] = "2.0";
  std::string body;
  llvm::raw_string_ostream(body) << json::Value(std::move(message));
  out_ << kLength << ' ' << body.size() << "\r\n\r\n" << body;
  out_.flush();
}

const json::Value& member(const json::Value& value, std::initializer_list<llvm::StringRef> keys) {
  static const json::Value kNothing = nullptr;
  const json::Value* current = &value;
  for (const llvm::StringRef key : keys) {
    const json::Object* object = current->getAsObject();
    current = object ? object->get(key) : nullptr;
    if (!current) return kNothing;
  }
  return *current;
}

} // namespace cudalint::lsp
