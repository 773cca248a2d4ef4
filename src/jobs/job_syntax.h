// A job as it was written.
#pragma once

#include <optional>
#include <vector>

#include "maps/map_syntax.h"

namespace graft::core {

// One line of a `run` or `convert`.
struct ClauseSyntax {
  enum class Kind { From, To, Lookup, Param, Rejects };

  Kind kind = Kind::From;
  Span span;
  Word name;  // the branch, lookup or parameter
  Expr value;
  std::optional<Configured> format;
  bool append = false;
};

struct StepOfJob {
  enum class Kind { Run, Convert, Each, Move };

  Kind kind = Kind::Run;
  Span span;                            // its first word
  std::optional<Reference> definition;  // Run: the map. Convert: the structure
  std::vector<ClauseSyntax> clauses;    // Each has a From, and Move a From and a To
  bool validate = false;
  bool types = false;
  std::string loop;
  Word variable;
  std::vector<StepOfJob> body;
  bool whole = true;  // false if a line of it could not be read
};

struct JobSyntax {
  std::vector<ParamSyntax> params;
  std::vector<StepOfJob> steps;
};

// Reports every mistake that it can, and gives what could be made of the rest.
JobSyntax parseJob(const SourceText& source, Mistakes& mistakes);

}  // namespace graft::core
