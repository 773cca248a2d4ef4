#include "syntax/parser.h"

#include <algorithm>
#include <format>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"

namespace graft::core {
namespace {

using Kind = Token::Kind;

std::string describe(const Token& token) {
  if (token.kind == Kind::End) return "the end of the text";
  if (token.kind == Kind::LineEnd) return "the end of the line";
  if (token.kind == Kind::Text) return quotedText(token.text);
  return token.quoted ? std::string(token.span.text()) : std::format("`{}`", token.span.text());
}

}  // namespace

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
  parser.setReach(std::max(parser.reach_, parser.depth_ + 1));
  ++parser.depth_;
}

Parser::RunningOn::RunningOn(Parser& parser) : parser_(parser) {
  parser.runningOn_ = true;
  parser.skipLineEnds();
}

Parser::Parser(const SourceText& source, Mistakes& mistakes)
    : mistakes_(mistakes), tokens_(tokenize(source, mistakes)) {
  pairBrackets();
  std::size_t kept = 0;
  std::size_t closesAt = 0;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    closesAt = std::max(closesAt, partners_[i]);
    if (tokens_[i].kind == Kind::Comment) continue;
    if (tokens_[i].kind == Kind::LineEnd) {
      if (i < closesAt || kept == 0 || tokens_[kept - 1].is(",") || tokens_[kept - 1].kind == Kind::LineEnd) continue;
    }
    if (kept != i) tokens_[kept] = std::move(tokens_[i]);
    ++kept;
  }
  tokens_.resize(kept);
  pairBrackets();
}

// A bracket that is never closed does not swallow the lines after it, so its mistake is reported on its own line.
void Parser::pairBrackets() {
  partners_.assign(tokens_.size(), 0);
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_[i].kind != Kind::Symbol) continue;
    const char symbol = tokens_[i].text.front();
    if (symbol == '(' || symbol == '[') {
      open.push_back(i);
    } else if ((symbol == ')' || symbol == ']') && !open.empty()) {
      partners_[open.back()] = i;
      open.pop_back();
    } else if (symbol == '{' || symbol == '}') {
      open.clear();
    }
  }
}

const Token& Parser::peek(std::size_t ahead) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }

const Token& Parser::afterBrackets() const {
  return partners_[next_] == 0 ? tokens_.back() : tokens_[partners_[next_] + 1];
}

const Token& Parser::take() {
  previous_ = next_;
  if (!at(Kind::End)) ++next_;
  if (runningOn_) skipLineEnds();
  return previous();
}

void Parser::skipLineEnds() {
  while (at(Kind::LineEnd)) ++next_;
}

bool Parser::atStatementEnd() const { return at(Kind::LineEnd) || at(Kind::End) || at(";") || at("}"); }

bool Parser::accept(std::string_view word) {
  if (!at(word)) return false;
  take();
  return true;
}

Span Parser::expect(std::string_view word, std::string hint) {
  if (!at(word)) failExpected(std::format("`{}`", word), std::move(hint));
  return take().span;
}

Word Parser::takeWord() {
  const Token& token = take();
  return {token.text, token.span};
}

Word Parser::expectWord(Kind kind, std::string_view what, std::string hint) {
  if (!at(kind)) failExpected(what, std::move(hint));
  return takeWord();
}

Span Parser::spanFrom(Span first) const {
  return {first.source, first.begin, std::max(first.begin, previous().span.end)};
}

void Parser::report(Span span, std::string message, std::string hint) {
  ++mistakeCount_;
  mistakes_.add(span, std::move(message), std::move(hint));
}

void Parser::fail(Span span, std::string message, std::string hint) {
  report(span, std::move(message), std::move(hint));
  throw Abandoned();
}

void Parser::failExpected(std::string_view what, std::string hint) {
  if (at(Kind::Invalid)) throw Abandoned();
  Span span = peek().span;
  if (at(Kind::LineEnd) || at(Kind::End)) span.begin = span.end = std::min(span.begin, previous().span.end);
  std::string mend = likelyMend();
  fail(span, std::format("expected {}, not {}", what, describe(peek())),
       mend.empty() ? std::move(hint) : std::move(mend));
}

std::string Parser::likelyMend() const {
  if ((at("//") && peek().spaced && peek(1).spaced) || (at("/") && peek(1).is("*"))) return "a comment starts with `#`";
  if (previous().kind == Kind::Name && !previous().quoted && previous().text.ends_with('-')) {
    return "subtraction takes a space on each side: `a - b`";
  }
  return {};
}

void Parser::setReach(std::size_t level) {
  if (level > limits::kNesting) fail(peek().span, std::format("this is nested more than {} deep", limits::kNesting));
  reach_ = level;
}

bool Parser::attempt(Callback<void()> part) {
  const std::size_t first = next_;
  try {
    part();
    return true;
  } catch (const Abandoned&) {
    // Brackets hold no line ends by now, but may hold a `;`.
    std::size_t closesAt = 0;
    for (std::size_t i = first; i < next_; ++i) closesAt = std::max(closesAt, partners_[i]);
    while (next_ < closesAt || (!atStatementEnd() && !at("{"))) take();
    return false;
  }
}

void Parser::skipBlock() {
  for (std::size_t open = 0; !at(Kind::End);) {
    const Token& token = take();
    if (token.is("{")) ++open;
    if (token.is("}") && --open == 0) return;
  }
}

void Parser::parseStatements(Callback<void()> statement, bool inBlock) {
  while (true) {
    while (at(Kind::LineEnd) || at(";")) take();
    if (mistakeCount_ >= limits::kMistakes) next_ = tokens_.size() - 1;
    if (at(Kind::End) || (inBlock && at("}"))) return;
    if (at("}")) {
      report(take().span, "this `}` closes nothing");
      continue;
    }
    attempt([&] {
      statement();
      if (!atStatementEnd()) failExpected("the end of the statement", "statements on one line are parted by `;`");
    });
    while (!atStatementEnd()) {
      if (at("{")) {
        skipBlock();
      } else {
        take();
      }
    }
  }
}

void Parser::parseFile(Callback<void()> statement) { parseStatements(statement, false); }

Span Parser::parseBlock(Callback<void()> statement) {
  skipLineEnds();
  const Nested nested(*this);
  const Span open = expect("{");
  parseStatements(statement, true);
  if (!accept("}")) report(open, "this `{` is never closed");
  return spanFrom(open);
}

bool Parser::parseWhole(Callback<void()> part) {
  return attempt([&] {
    const RunningOn runningOn(*this);
    part();
    if (!at(Kind::End)) failExpected("the end of the text");
  });
}

Expr Parser::parseLiteral() {
  const Span first = peek().span;
  const bool negative = at("-") && peek(1).kind == Kind::Number;
  if (negative) take();
  Expr literal;
  if (at(Kind::Text)) literal.kind = Expr::Kind::Text;
  if (at(Kind::Number)) literal.kind = Expr::Kind::Number;
  if (at("true")) literal.kind = Expr::Kind::True;
  if (at("false")) literal.kind = Expr::Kind::False;
  if (literal.kind == Expr::Kind::Invalid) {
    failExpected("text in quotes, a number, `true` or `false`",
                 at(Kind::Name) ? "write " + quotedText(peek().text) : std::string());
  }
  literal.word.text = (negative ? "-" : "") + take().text;
  literal.span = literal.word.span = spanFrom(first);
  return literal;
}

void Parser::parseOptionValue(Option& option) {
  option.isList = accept("[");
  if (!option.isList) {
    option.values.push_back(parseLiteral());
    return;
  }
  while (!accept("]")) {
    option.values.push_back(parseLiteral());
    if (!accept(",") && !at("]")) failExpected("`,` or `]`");
  }
}

std::vector<Option> Parser::parseOptions() {
  std::vector<Option> options;
  if (!accept("(")) return options;
  const std::string hint = "options are written `(key = value, ...)`";
  while (!accept(")")) {
    Option& option = options.emplace_back();
    option.key = expectWord(Kind::Name, "an option's name", hint);
    expect("=", hint);
    parseOptionValue(option);
    if (!accept(",") && !at(")")) failExpected("`,` or `)`");
  }
  return options;
}

Configured Parser::parseConfigured(std::string_view what) {
  Configured configured{.name = expectWord(Kind::Name, what)};
  configured.options = parseOptions();
  configured.span = spanFrom(configured.name.span);
  return configured;
}

Reference Parser::parseReference(std::string_view what) {
  if (at(Kind::Text)) return {.word = takeWord(), .isPath = true};
  return {.word = expectWord(Kind::Name, what, "write its name, or its file's path in quotes")};
}

}  // namespace graft::core
