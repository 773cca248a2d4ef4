// A map as it was written.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "structures/library.h"
#include "syntax/tree.h"

namespace graft::core {

struct Statement {
  enum class Kind {
    Value,      // target = value; an empty target is `.`
    Container,  // target [for loop | when condition] { body }
    Star,       // * [from value]
    Call,       // name(arguments)
    Let,        // let $name = value
    Assert,     // assert condition, value
  };

  Kind kind = Kind::Value;
  Span span;  // all of it, with its braces
  std::vector<Word> target;
  Word name;
  std::optional<Expr> value;
  std::optional<Expr> condition;
  std::optional<LoopSyntax> loop;
  std::vector<Expr> arguments;
  std::vector<Statement> body;
  Span braces;
};

struct OutputSyntax {
  Span span;
  Reference structure;  // with `as`, the root's name
  bool list = false;
  std::optional<Configured> format;
};

struct LookupSyntax {
  Span span;
  Word variable;
  Reference structure;
  std::optional<Word> file;
};

struct ParamSyntax {
  Span span;
  Word variable;
  std::optional<Word> type;
  std::optional<Expr> value;
};

// A `function`, which has a value, or a `block`, which has a body.
struct RoutineSyntax {
  Span span;
  Word name;
  std::vector<Word> parameters;
  std::optional<Expr> value;
  std::vector<Statement> body;
};

struct MapSyntax {
  std::shared_ptr<const SourceText> source;
  std::optional<Reference> input;
  std::optional<OutputSyntax> output;
  std::vector<LookupSyntax> lookups;
  std::vector<ParamSyntax> params;
  std::vector<Reference> uses;
  std::vector<RoutineSyntax> routines;
  std::vector<Statement> statements;
};

// Reports every mistake that it can, and gives what could be made of the rest.
MapSyntax parseMap(std::shared_ptr<const SourceText> source, Mistakes& mistakes);
// All of `source` as one expression, which may have a loop.
Expr parseExpressionText(const SourceText& source, Mistakes& mistakes);

}  // namespace graft::core
