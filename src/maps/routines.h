// The functions and blocks that a map defines or takes from the files that it uses.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "maps/program.h"

namespace graft::core {

struct RoutineFacts {
  const RoutineSyntax* syntax = nullptr;
  bool recursive = false;  // it can call itself
  bool counts = false;     // it, or one that it calls, uses LoopIndex
  bool climbs = false;     // likewise `..`
};

using RoutineTable = std::map<std::string, RoutineFacts>;

// Parses the files that program.syntax uses, into program.used, and lists the routines of them all.
RoutineTable gatherRoutines(Program& program, Library& library, Mistakes& mistakes);

// A call as it was written: of a function in an expression, or of a block as a statement.
struct CallSyntax {
  const Word* name = nullptr;
  std::size_t argumentCount = 0;
  bool block = false;
};

// What is wrong with the call's name or its number of arguments.
std::optional<Diagnostic> mistakeInCall(const CallSyntax& call, const Registry& functions,
                                        const RoutineTable& routines);

// A routine is checked where it is called. So in a map with no mistakes, these are the wrong calls in those of its own
// routines that nothing calls.
std::vector<Diagnostic> warningsOfUnusedRoutines(const Program& program, const RoutineTable& routines);

}  // namespace graft::core
