// The functions and blocks that a map defines or takes from the files that it uses.
#pragma once

#include <map>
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

}  // namespace graft::core
