#include "frontend/parse/KernelScanner.h"

#include <clang/Basic/IdentifierTable.h>

namespace cudalint {

namespace tok = clang::tok;

void KernelScanner::see(const clang::Token& token) {
  // A stray semicolon before the body.
  if (prototype_ && token.is(tok::l_brace)) kernels_.push_back(*prototype_);
  prototype_.reset();

  const bool inAttribute = attributeTokens_ == 3;
  if (token.is(tok::kw___attribute))
    attributeTokens_ = 1;
  else
    attributeTokens_ = attributeTokens_ != 0 && token.is(tok::l_paren) ? attributeTokens_ + 1 : 0;

  if (inAttribute && token.is(tok::identifier) && token.getIdentifierInfo()->isStr("global")) {
    current_ = WrittenKernel{.header = token.getLocation()};
    word_.reset();
    parentheses_ = 2;
    angles_ = 0;
    hasStrayTokens_ = hasTail_ = false;
  } else if (current_) {
    seeInHeader(token);
  }
}

void KernelScanner::finish(const clang::Token& last) {
  current_->header.setEnd(last.getLocation());
  if (!current_->name.empty()) kernels_.push_back(std::move(*current_));
  current_.reset();
}

void KernelScanner::seeInHeader(const clang::Token& token) {
  const bool outermost = parentheses_ <= 0 && angles_ <= 0;
  if (outermost && !current_->name.empty()) {
    hasStrayTokens_ |=
        !token.isOneOf(tok::semi, tok::identifier, tok::l_paren, tok::comma, tok::equal, tok::kw_delete,
                       tok::kw_noexcept, tok::kw_throw, tok::kw_asm, tok::kw___attribute);
    hasTail_ |= token.isOneOf(tok::arrow, tok::kw_requires);
  }
  switch (token.getKind()) {
  case tok::semi:
  case tok::eof:
    // Anything but a prototype is taken for a definition with a syntax error.
    if (parentheses_ != 0 || ((word_ || hasStrayTokens_) && !hasTail_))
      finish(token);
    else if (!current_->name.empty())
      prototype_ = WrittenKernel{
          current_->name, current_->nameLocation, {current_->header.getBegin(), token.getLocation()}};
    current_.reset();
    break;
  case tok::l_brace:
    if (parentheses_ <= 0) finish(token);
    break;
  case tok::l_paren:
    if (outermost && word_) {
      current_->name = word_->getIdentifierInfo()->getName();
      current_->nameLocation = word_->getLocation();
    }
    if (outermost) word_.reset();
    ++parentheses_;
    break;
  case tok::r_paren: --parentheses_; break;
  case tok::less: angles_ += parentheses_ <= 0 ? 1 : 0; break;
  case tok::greater: angles_ -= parentheses_ <= 0 ? 1 : 0; break;
  case tok::greatergreater: angles_ -= parentheses_ <= 0 ? 2 : 0; break;
  default:
    if (outermost) word_ = token.is(tok::identifier) ? std::optional(token) : std::nullopt;
  }
}

} // namespace cudalint
