
#include <algorithm>
#include <format>

#include "maps/terms.h"
#include "runtime/explain.h"
#include "runtime/loops.h"

namespace graft::core {
namespace {

std::string nameOf(const Feed& feed) {
  if (feed.production == nullptr) {
    return std::format("`{}` (line {})", feed.term->span.text(), feed.term->span.place().line);
  }
  std::string path;
  for (std::size_t i = feed.path.size() > 1 ? 1 : 0; i < feed.path.size(); ++i)
    path += (path.empty() ? "" : "/") + feed.path[i]->name;
  return std::format("`{}` (line {})", path, feed.production->span.place().line);
}

// The clauses that make a record's result depend on other records.
std::string orderedClauses(const Loop& loop) {
  std::string text;
  const auto add = [&](bool present, const char* clause) {
    if (present) text += (text.empty() ? "" : ", ") + std::string(clause);
  };
  add(hasFullJoin(loop), "`full join`");
  add(followsOrderedLoop(loop), "`otherwise`");
  add(!loop.carries.empty(), "`carry`");
  add(!loop.groupBy.empty(), loop.adjacent ? "`group adjacent by`" : "`group by`");
  add(!loop.distinctBy.empty(), "`distinct by`");
  add(!loop.sortBy.empty(), "`sort by`");
  add(loop.limit != nullptr, "`limit`");
  add(loop.index != kNoSlot, "LoopIndex");
  return text;
}

std::size_t passOf(const Plan& plan, const Feed& feed) {
  std::size_t pass = 1;
  for (const std::size_t need : feed.needs) pass = std::max(pass, passOf(plan, plan.feeds[need]) + 1);
  return pass;
}

void listLeaves(const Projection& projection, const std::string& path, std::size_t depth,
                std::vector<std::string>& paths) {
  constexpr std::size_t kDeepest = 8;
  const std::size_t before = paths.size();
  for (const Projection* child : projection.children) {
    if (child == nullptr || projection.element->repeats() || depth == kDeepest || paths.size() > 20) continue;
    listLeaves(*child, path + '/' + child->element->name, depth + 1, paths);
  }
  if (paths.size() == before && depth > 0) paths.push_back(path);
}

std::string describeFeed(const Plan& plan, const Feed& feed) {
  const std::string record = pathOf(*feed.way.back());
  if (feed.kind == Feed::Kind::Mirror) return std::format("  {} copies {} as it is read.\n", nameOf(feed), record);
  std::string text = std::format("  {} takes one {} at a time, ", nameOf(feed), record);
  text += feed.ordered ? "in order, because of " + orderedClauses(*feed.loop) + ".\n" : "on every core.\n";
  if (feed.unit + 1 < feed.way.size()) {
    text +=
        std::format("    Each {} is read whole, because its records read one another.\n", pathOf(*feed.way[feed.unit]));
  }
  for (const std::size_t need : feed.needs) {
    text +=
        std::format("    It waits for {}, so it runs in reading {}.\n", nameOf(plan.feeds[need]), passOf(plan, feed));
  }
  for (const Join& join : feed.loop->joins) {
    if (join.on == nullptr) continue;
    text += join.equalities.keys.empty()
                ? std::format("    The join on `{}` has no equality to index, so every candidate is tried.\n",
                              join.on->span.text())
                : std::format("    The join on `{}` uses a hash index.\n", join.on->span.text());
  }
  return text;
}

std::string describeHeldByFeed(const Feed& feed) {
  if (feed.loop == nullptr) return {};
  const Loop& loop = *feed.loop;
  std::string text;
  if (!loop.sortBy.empty() || (!loop.groupBy.empty() && !loop.adjacent)) {
    text += std::format("  What {} reads of every record, to {} them.\n", nameOf(feed),
                        loop.groupBy.empty() ? "sort" : "group");
  } else if (loop.adjacent) {
    text += std::format("  One group of {} at a time.\n", nameOf(feed));
  }
  if (!loop.distinctBy.empty()) text += std::format("  The different keys of {}.\n", nameOf(feed));
  if (feed.kind == Feed::Kind::Values) text += std::format("  The values of {}.\n", nameOf(feed));
  return text;
}

}  // namespace

std::string explainPlan(const Program& program, const Plan& plan) {
  std::size_t passes = plan.holdsCollection ? 1 : 0;
  std::string streamed;
  std::string held;
  for (const Feed& feed : plan.feeds) {
    passes = std::max(passes, passOf(plan, feed) + (plan.holdsCollection ? 1 : 0));
    streamed += describeFeed(plan, feed);
    held += describeHeldByFeed(feed);
  }
  for (const MapLookup& lookup : program.lookups)
    held += std::format("  What the map reads of the lookup ${}.\n", lookup.name);
  for (const HeldCollection& each : plan.held) {
    held += std::format("  What the map reads of every {} (line {}), because {}.\n",
                        pathOf(*each.records->shape.reaches[0]), each.records->span.place().line, each.why);
  }
  if (plan.holdsCollection && plan.held.empty()) {
    held += "  The input, because `.//`, `./*` or a copy can reach anywhere in it.\n";
  } else if (plan.outside && !plan.holdsCollection) {
    std::vector<std::string> paths;
    listLeaves(plan.outside->projections.root(), program.input->root->name, 0, paths);
    for (const std::string& path : paths) {
      held += std::format(
          "  {}, which is outside the records. If it comes after them, the input is scanned for it first.\n", path);
    }
  }
  std::string text = passes <= 1 ? "The input is read once.\n"
                                 : std::format("The input is read {} times; a pipe is spooled for that.\n", passes);
  text += streamed.empty() ? "\nNothing streams.\n" : "\nWhat streams:\n" + streamed;
  text += held.empty() ? "\nNothing is held in memory.\n"
                       : "\nWhat is held in memory, and on disk beyond --memory:\n" + held;
  return text;
}

std::vector<std::string> reasonsForWholeInput(const Plan& plan) {
  std::vector<std::string> reasons;
  for (const Feed& feed : plan.feeds) {
    if (feed.production == nullptr) {
      reasons.push_back(nameOf(feed) + " is worked out over all the records");
    } else if (feed.loop != nullptr && !orderedClauses(*feed.loop).empty()) {
      reasons.push_back("the loop of " + nameOf(feed) + " has " + orderedClauses(*feed.loop) +
                        ", which looks at other records");
    } else if (feed.loop == nullptr) {
      reasons.push_back(nameOf(feed) + " is a copy of the input as a whole");
    } else if (!feed.path.back()->repeats()) {
      reasons.push_back(nameOf(feed) + " occurs once, so each part would give its own");
    }
  }
  if (plan.holdsCollection && plan.held.empty()) {
    reasons.emplace_back("`.//`, `./*` or a copy can reach anywhere in the input");
  }
  for (const HeldCollection& each : plan.held) {
    reasons.push_back(std::format("every {} is needed at once (line {})", pathOf(*each.records->shape.reaches[0]),
                                  each.records->span.place().line));
  }
  for (const Production* each : plan.unstreamed) {
    reasons.push_back(
        std::format("the statement on line {} does not loop over the input's records, so each part would repeat it",
                    each->span.place().line));
  }
  if (reasons.empty() && plan.key.severalInputs && plan.needsAllRoots) {
    reasons.emplace_back("a path outside the loops reads all the files together");
  }
  return reasons;
}

}  // namespace graft::core
