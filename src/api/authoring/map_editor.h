// Edits a map's text in steps. After each, the text is surveyed again, and every Site and Trail from before is gone.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/authoring/splices.h"
#include "api/authoring/survey.h"

namespace graft::authoring {

class MapEditor {
 public:
  explicit MapEditor(Sources& sources);

  const Survey& survey() const { return *survey_; }
  Sources& sources() const { return sources_; }
  const std::string& text() const { return survey_->source().text; }

  // Refuses what would spoil the text's syntax.
  void apply(std::vector<Splice> splices);
  // Adds statements at the end of a block, but before a last `*`.
  void add(const Site& block, const Lines& lines);

  // The innermost block that is, or is around, the target. Of several, the one whose loops come nearest to `source`.
  const Site& hostOf(const Trail& target, const Trail* source = nullptr) const;
  // Gives each element on the way to this one, and itself, a statement in place of what a `*` implies.
  // If `opened`, the element's own is a block.
  void spellOut(const std::string& element, bool opened = false);
  // The site of the spot, which is made if there is none, with an empty body or a null value.
  const Site& siteFor(const Spot& spot);
  // Makes the site loop over `source`, and respells the paths inside so that they lead where they did.
  void moveLoop(const Site& site, const Trail& source);

  // The text of the expression, or nothing.
  std::string read(const Spot& spot) const;
  void write(const Spot& spot, const std::string& expression);
  void disconnect(const Spot& spot);

 private:
  void writeValue(const Site& site, const std::string& value);
  void writeFilter(const Site& site, const std::string& condition);
  void writeLoop(const Site& site, const std::string& loop);
  // Puts `heading` between the site's target and its body.
  void head(const Site& site, const std::string& heading);

  Sources& sources_;
  std::unique_ptr<const Survey> survey_;
};

// Throws if the site stands in a block, which others may share.
void requireEditable(const Site& site);
// The outermost repeating block that could be given a loop, from `site` up to the nearest loop. Null if there is none.
const Site* openBlock(const Site& site);
// Where a further join, or the `where`, goes.
std::size_t endOfJoins(const core::LoopSyntax& loop);
// `*`, or `* from PATH`.
std::string starFor(const Trail& source, const Scope& scope);
// The statements for `innermost`, which stands below `host`, with a block for each repeating element on the way.
// `loops` has the headings of those blocks, by depth.
Lines nested(const Site& host, const Trail& target, const std::map<std::size_t, std::string>& loops,
             core::Callback<Lines(const std::string& path)> innermost);

}  // namespace graft::authoring
