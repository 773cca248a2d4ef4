// Expressions, loops and options as they were written. Spans point into the SourceText that was parsed.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "diagnostics/source_text.h"

namespace graft::core {

struct Expr;
struct LoopSyntax;

// A name with its place. Backticks and a variable's `$` are not part of the text; `@` and `prefix:` are.
struct Word {
  std::string text;
  Span span;
};

// `NAME`, or a quoted path from the naming file.
struct Reference {
  Word word;
  bool isPath = false;
};

struct StepSyntax {
  // `.`, `..`, `name`, and the `name` of `//name`. The name may be `*` or `@*`.
  enum class Axis { Self, Parent, Child, Descendant };

  Axis axis = Axis::Child;
  Word name;
  std::vector<Expr> conditions;  // each `[...]`, in order
};

struct Expr {
  // Invalid stands where the parser has reported a mistake. Operators are Calls of their functions, and `-x` is
  // Subtract(0, x) unless x is a Number, which takes the sign.
  enum class Kind { Invalid, Text, Number, True, False, Null, Path, Call, For };
  enum class Origin { Current, Root, Variable };

  Kind kind = Kind::Invalid;
  Span span;  // all of it
  // Text: unescaped. Number: as spelled. Call: the function, placed at its name or operator. Path: the variable.
  Word word;
  bool isOperator = false;
  std::vector<Expr> arguments;  // Call; For has its value here
  Origin origin = Origin::Current;
  std::vector<StepSyntax> steps;  // none for a bare `$x` or `/`; `$x[1]` has a Self step
  std::shared_ptr<const LoopSyntax> loop;
};

enum class JoinKind { Inner, Left, Full };
enum class JoinMatches { One, First, Last, All };

struct JoinSyntax {
  Span span;
  JoinKind kind = JoinKind::Inner;
  JoinMatches matches = JoinMatches::One;
  Expr source;
  Word variable;
  std::optional<Expr> on;
};

struct CarrySyntax {
  Word variable;
  Expr start;
  Expr next;
};

struct SortKeySyntax {
  Expr key;
  bool descending = false;
};

struct LoopSyntax {
  Span span;  // from `for` to the end of the last clause
  Expr source;
  std::optional<Word> variable;
  std::vector<JoinSyntax> joins;
  std::optional<Expr> where;
  std::optional<Span> otherwise;
  std::vector<CarrySyntax> carries;
  bool adjacent = false;
  std::vector<Expr> groupBy;
  std::vector<Expr> distinctBy;
  std::vector<SortKeySyntax> sortBy;
  std::optional<Expr> limit;
};

// `key = literal` or `key = [literal, ...]`. Each value is a Text, Number, True or False.
struct Option {
  Word key;
  std::vector<Expr> values;
  bool isList = false;
};

// `name` or `name(key = value, ...)`: a format or a type.
struct Configured {
  Word name;
  std::vector<Option> options;
  Span span;
};

}  // namespace graft::core
