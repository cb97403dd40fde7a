#pragma once

#include <llvm/ADT/StringRef.h>

#include <initializer_list>
#include <string>

namespace cudalint::report {

/// A piece of a page. Strings convert to it as text, so that markup comes only from `tag` and `verbatim`.
class Html {
public:
  Html() = default;
  Html(llvm::StringRef text);
  Html(const std::string& text) : Html(llvm::StringRef(text)) {}
  Html(const char* text) : Html(llvm::StringRef(text)) {}

  /// Only for markup that is part of this program.
  static Html verbatim(std::string markup);

  Html& operator+=(const Html& other);
  bool empty() const { return markup_.empty(); }
  const std::string& markup() const { return markup_; }

private:
  std::string markup_;
};

struct Attribute {
  llvm::StringLiteral name;
  std::string value;
};

/// The selector gives the element's name and classes, as in CSS: "span.badge.error".
Html tag(llvm::StringRef selector, std::initializer_list<Attribute> attributes,
         std::initializer_list<Html> children);
Html tag(llvm::StringRef selector, std::initializer_list<Html> children);

} // namespace cudalint::report
