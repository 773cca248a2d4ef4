// What the parsers of structures, maps and jobs share: a cursor over the words, and recovery from mistakes.
//
// A parser derives from Parser (or from ExpressionParser) and has one method that reads one statement:
//
//   parseFile([&] { parseStep(steps); });          // the whole text
//   parseBlock([&] { parseStep(step.body); });     // `{ ... }`, from within a statement
//
// `fail` and the `expect` family report a mistake and abandon the statement. Reading goes on at the next one, so all of
// a file's mistakes are reported at once. Comments are never seen, nor are line ends inside `( )` and `[ ]` or after a
// comma.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/lexer.h"
#include "syntax/tree.h"
#include "values/callback.h"

namespace graft::core {

class Parser {
 public:
  Parser(const SourceText& source, Mistakes& mistakes);

  void parseFile(Callback<void()> statement);
  // Gives the span of the braces.
  Span parseBlock(Callback<void()> statement);
  // For a text that is one `part`, with nothing but line ends around it. False if a mistake abandoned it.
  bool parseWhole(Callback<void()> part);
  // Runs `part`, and gives false if a mistake abandoned it. The cursor is then at the statement's end, or at its `{`.
  bool attempt(Callback<void()> part);

  // `name` or `name(key = value, ...)`. `what` says what the name is, such as "a format".
  Configured parseConfigured(std::string_view what);
  // `(key = value, ...)`, if it is there.
  std::vector<Option> parseOptions();
  // `literal` or `[literal, ...]`.
  void parseOptionValue(Option& option);
  // A name, or a path in quotes.
  Reference parseReference(std::string_view what);

 protected:
  // While one lives, the parser is one level deeper. Fails past the limit.
  class Nested {
   public:
    explicit Nested(Parser& parser);
    Nested(const Nested&) = delete;
    ~Nested() { --parser_.depth_; }

   private:
    Parser& parser_;
  };

  // While one lives, line ends are passed over as spaces are.
  class RunningOn {
   public:
    explicit RunningOn(Parser& parser);
    RunningOn(const RunningOn&) = delete;
    ~RunningOn() { parser_.runningOn_ = false; }

   private:
    Parser& parser_;
  };

  const Token& peek(std::size_t ahead = 0) const;
  const Token& previous() const { return tokens_[previous_]; }
  // At a `(` or `[`: the token after its partner.
  const Token& afterBrackets() const;
  const Token& take();
  // `word` is a symbol or a keyword.
  bool at(std::string_view word) const { return peek().is(word); }
  bool at(Token::Kind kind) const { return peek().kind == kind; }
  bool atUnspaced(std::string_view word) const { return at(word) && !peek().spaced; }
  bool atStatementEnd() const;
  bool accept(std::string_view word);
  Span expect(std::string_view word, std::string hint = {});
  Word takeWord();
  // `what` completes "expected ...".
  Word expectWord(Token::Kind kind, std::string_view what, std::string hint = {});
  Word expectVariable() { return expectWord(Token::Kind::Variable, "a variable such as `$x`"); }
  void skipLineEnds();
  // From the start of `first` to the end of the last token taken.
  Span spanFrom(Span first) const;

  // Reports a mistake, and goes on.
  void report(Span span, std::string message, std::string hint = {});
  [[noreturn]] void fail(Span span, std::string message, std::string hint = {});
  // "expected <what>, not <the next token>"
  [[noreturn]] void failExpected(std::string_view what, std::string hint = {});

  // The deepest level of the tree being made, which operators in a row push down without nesting in the text.
  std::size_t reach() const { return reach_; }
  void setReach(std::size_t level);
  std::size_t depth() const { return depth_; }

 private:
  struct Abandoned {};

  void pairBrackets();
  void parseStatements(Callback<void()> statement, bool inBlock);
  void skipBlock();
  Expr parseLiteral();
  std::string likelyMend() const;

  Mistakes& mistakes_;
  std::vector<Token> tokens_;
  std::vector<std::size_t> partners_;  // for each `(` and `[` that is closed, where; else 0
  std::size_t next_ = 0;
  std::size_t previous_ = 0;
  std::size_t depth_ = 0;
  std::size_t reach_ = 0;
  std::size_t mistakeCount_ = 0;
  bool runningOn_ = false;
};

}  // namespace graft::core
