#include "server/Protocol.h"

#include "support/Json.h"

namespace cudalint::lsp {
namespace {

namespace json = llvm::json;
using protocol::ErrorCode;

/// The value that those keys lead to; null if they lead nowhere.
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

} // namespace

std::optional<Message> readMessage(protocol::JSONTransportInput& input, protocol::JSONTransport& client) {
  const auto refuse = [&](const json::Value& id, ErrorCode code, const llvm::Twine& why) {
    client.reply(id, refusal(code, why));
    return std::nullopt;
  };
  std::string body;
  if (llvm::failed(input.readMessage(body))) {
    if (input.isEndOfInput() || input.hasError()) return std::nullopt;
    return refuse(nullptr, ErrorCode::ParseError, "the message has no valid Content-Length");
  }
  llvm::Expected<json::Value> message = parseJson(unicodeOf(body));
  if (!message) return refuse(nullptr, ErrorCode::ParseError, llvm::toString(message.takeError()));
  const json::Object* fields = message->getAsObject();
  if (fields && (fields->get("result") || fields->get("error"))) return std::nullopt;
  const json::Value& id = member(*message, {"id"});
  const std::optional<llvm::StringRef> method = member(*message, {"method"}).getAsString();
  if (!method) return refuse(id, ErrorCode::InvalidRequest, "the message has no method");
  return Message{method->str(), id, member(*message, {"params"})};
}

llvm::Error refusal(ErrorCode code, const llvm::Twine& message) {
  return llvm::make_error<protocol::LSPError>(unicodeOf(message.str()), code);
}

std::string unicodeOf(llvm::StringRef text) { return json::isUTF8(text) ? text.str() : json::fixUTF8(text); }

bool fromJSON(const json::Value& value, InitializeParams& params, json::Path) {
  params.hasVersionedEdits =
      member(value, {"capabilities", "workspace", "workspaceEdit", "documentChanges"}) == true;
  params.takesActionLiterals =
      member(value, {"capabilities", "textDocument", "codeAction", "codeActionLiteralSupport"}) != nullptr;
  params.appliesEdits = member(value, {"capabilities", "workspace", "applyEdit"}) == true;
  return true;
}

bool fromJSON(const json::Value& value, DocumentParams& params, json::Path path) {
  json::ObjectMapper fields(member(value, {"textDocument"}), path.field("textDocument"));
  return fields && fields.map("uri", params.uri) && fields.map("version", params.version) &&
         fields.map("text", params.text);
}

bool fromJSON(const json::Value& value, ChangeParams& params, json::Path path) {
  return fromJSON(value, params.document, path) &&
         json::ObjectMapper(value, path).map("contentChanges", params.changes);
}

bool fromJSON(const json::Value& value, HoverParams& params, json::Path path) {
  return fromJSON(value, params.document, path) &&
         json::ObjectMapper(value, path).map("position", params.position);
}

bool fromJSON(const json::Value& value, ActionParams& params, json::Path path) {
  json::Path::Root ignored;
  if (protocol::Range range; fromJSON(member(value, {"range"}), range, ignored)) params.range = range;
  if (!fromJSON(member(value, {"context", "only"}), params.only, ignored)) params.only.clear();
  return fromJSON(value, params.document, path);
}

bool fromJSON(const json::Value& value, CommandParams& params, json::Path path) {
  if (const json::Array* arguments = member(value, {"arguments"}).getAsArray())
    params.arguments.assign(arguments->begin(), arguments->end());
  json::ObjectMapper fields(value, path);
  return fields && fields.map("command", params.command);
}

} // namespace cudalint::lsp
