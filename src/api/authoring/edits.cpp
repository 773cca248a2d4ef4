#include "api/authoring/edits.h"

#include <cctype>
#include <format>

#include "diagnostics/fail.h"
#include "syntax/printing.h"

namespace graft::authoring {
namespace {

void addLookup(MapEditor& editor, const Edit& edit) {
  const Survey& survey = editor.survey();
  const core::MapSyntax& map = survey.program->syntax;
  if (!map.output || survey.sites.empty()) core::failUsage("the map has no output yet", "mend it in the text first");
  std::string stem = stemOf(edit.source);
  for (char& letter : stem) letter = std::isalnum(static_cast<unsigned char>(letter)) != 0 ? letter : '_';
  if (stem.empty() || std::isalpha(static_cast<unsigned char>(stem.front())) == 0) stem.insert(0, "lookup");
  std::string name = stem;
  for (int number = 2; survey.sites.front().inner.variables.contains(name); ++number)
    name = stem + std::to_string(number);
  std::string line = std::format("lookup ${} {}", name, editor.sources().referenceTo(edit.source));
  if (!edit.text.empty()) line += " = " + core::spellText(editor.sources().pathTo(edit.text));
  editor.apply({addingAfter(map.lookups.empty() ? map.output->span : map.lookups.back().span, {line})});
}

Outcome retarget(MapEditor& editor, const Edit& edit) {
  const Trail gone = editor.survey().output(edit.source);
  const Trail target = editor.survey().output(edit.spot.element);
  const std::size_t depth = gone.depth();
  if (gone.lost.size() != 1 || !target.lost.empty() || target.depth() != depth ||
      !target.within(gone.upTo(depth - 1))) {
    core::failUsage("a mapping that has lost its element can move only to one with the same parent",
                    "otherwise remove it, and map anew");
  }
  std::vector<Splice> splices;
  for (const Site& site : editor.survey().sites) {
    if (!site.target.within(gone) || site.parent->target.depth() >= depth) continue;
    requireEditable(site);
    const core::Word& name = site.statement->target[depth - 1 - site.parent->target.depth()];
    splices.push_back(replacing(name.span, target.below(depth - 1)));
  }
  editor.apply(std::move(splices));
  return {.element = edit.spot.element};
}

Outcome editMap(MapEditor& editor, const Edit& edit) {
  if (edit.action == Action::Connect) return connect(editor, edit);
  if (edit.action == Action::Join) return join(editor, edit);
  if (edit.action == Action::Retarget) return retarget(editor, edit);
  if (edit.action == Action::AddLookup) {
    addLookup(editor, edit);
  } else if (edit.action == Action::Disconnect) {
    editor.disconnect(edit.spot);
  } else {
    editExpression(editor, edit);
  }
  // Typing is applied on leaving the field, by when the user may have selected another element.
  return {.element = edit.action == Action::PlaceFunction ? std::optional(edit.spot.element) : std::nullopt};
}

}  // namespace

Outcome applyEdit(const Subject& subject, const Edit& edit) {
  const bool onStructure = edit.action >= Action::Add;
  if (!subject.path.ends_with(onStructure ? ".structure" : ".map")) {
    core::failUsage(std::format("this edit is for a {}", onStructure ? "structure" : "map"));
  }
  if (onStructure) return editStructure(subject, edit);
  Sources sources(subject);
  MapEditor editor(sources);
  const core::Mistakes before = editor.survey().mistakes;
  Outcome outcome = editMap(editor, edit);
  if (!outcome.question.empty()) return outcome;
  // A drop is done at once, so it must be right; an expression may be wrong on the way to being right.
  if (edit.action == Action::Connect || edit.action == Action::Join)
    refuseNewMistakes(before, editor.survey().mistakes);
  outcome.text = editor.text();
  return outcome;
}

}  // namespace graft::authoring
