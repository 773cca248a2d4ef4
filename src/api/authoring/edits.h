// The kinds of edit, among which applyEdit chooses. Each has a file of its own.
#pragma once

#include <vector>

#include "api/authoring/map_editor.h"

namespace graft::authoring {

Outcome connect(MapEditor& editor, const Edit& edit);
Outcome join(MapEditor& editor, const Edit& edit);
// Write, Prune, PlaceInput and PlaceFunction.
void editExpression(MapEditor& editor, const Edit& edit);
// The arguments that a user sees: a negation has no 0 before it.
std::vector<const Expr*> shownArguments(const Expr& expr);

Outcome editStructure(const Subject& subject, const Edit& edit);

}  // namespace graft::authoring
