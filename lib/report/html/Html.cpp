#include "report/html/Html.h"

#include "report/Printable.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

namespace cudalint::report {

Html::Html(llvm::StringRef text) {
  llvm::raw_string_ostream out(markup_);
  llvm::ListSeparator lineBreak("\n");
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    out << lineBreak;
    llvm::printHTMLEscaped(printable(line), out);
  }
}

Html Html::verbatim(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

Html& Html::operator+=(const Html& other) {
  markup_ += other.markup_;
  return *this;
}

Html tag(llvm::StringRef selector, std::initializer_list<Attribute> attributes,
         std::initializer_list<Html> children) {
  const auto [name, dottedClasses] = selector.split('.');
  std::string markup = "<" + name.str();
  const auto addAttribute = [&](const Attribute& attribute) {
    markup += " " + attribute.name.str() + "=\"" + Html(attribute.value).markup() + "\"";
  };
  std::string classes = dottedClasses.str();
  std::ranges::replace(classes, '.', ' ');
  if (!classes.empty()) addAttribute({"class", classes});
  std::ranges::for_each(attributes, addAttribute);
  markup += ">";
  for (const Html& child : children)
    markup += child.markup();
  return Html::verbatim(std::move(markup) + "</" + name.str() + ">");
}

Html tag(llvm::StringRef selector, std::initializer_list<Html> children) {
  return tag(selector, {}, children);
}

} // namespace cudalint::report
