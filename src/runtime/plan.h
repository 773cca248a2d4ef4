// Decides, for one way of running a map, which loops are streamed (the feeds) and what is held in memory.
// A plan is immutable. The result of a run never depends on it.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <vector>

#include "runtime/reading.h"

namespace graft::core {

// All that a plan depends on, apart from the map.
struct PlanKey {
  struct Output {
    const Element* branch = nullptr;
    const Element* root = nullptr;
    bool mirrors = false;
    bool needsPosition = false;
    bool copiesWhole = false;

    auto operator<=>(const Output&) const = default;
  };

  std::vector<Output> outputs;
  bool severalInputs = false;
  bool validate = false;
  bool rejects = false;

  auto operator<=>(const PlanKey&) const = default;
};

// A loop that gets the input's records one by one as they are read.
struct Feed {
  enum class Kind {
    Statement,  // writes occurrences of an output element
    Aggregate,  // folds values into one
    Values,     // keeps its values in a list
    Mirror,     // copies an element of the input faithfully, batch by batch; it has no loop
  };

  Kind kind = Kind::Statement;
  std::size_t number = 0;
  const Loop* loop = nullptr;
  std::vector<const Reach*> way;  // from the input's root to the record
  std::size_t unit = 0;           // the step of that way whose element must be in one batch
  bool ordered = false;           // its records must be mapped one after the other
  std::vector<const Term*> guards;
  std::set<std::size_t> needs;  // feeds whose results it uses
  bool needsPosition = false;   // it can start only when the output has come to it

  const Production* production = nullptr;
  std::size_t output = 0;
  std::vector<const Element*> path;  // in the output, from the root
  const Element* branch = nullptr;   // under which its records are counted

  const Term* term = nullptr;   // the aggregate, or the For
  const Term* value = nullptr;  // of each turn
  bool tried = false;           // it stands inside Try
};

// A collection of the main input that is read into memory before any record is mapped.
struct HeldCollection {
  const Term* records = nullptr;
  std::string why;
};

struct Plan {
  PlanKey key;
  std::deque<Feed> feeds;
  std::map<std::pair<std::size_t, const Production*>, const Feed*> statementFeeds;  // by output and statement
  std::unordered_map<const Term*, const Feed*> valueFeeds;
  std::vector<HeldCollection> held;
  std::vector<const Production*> unstreamed;  // outermost productions that can repeat and are not feeds
  std::set<const Element*> statementRecords;
  bool needsAllRoots = false;    // something reads every input at once
  bool holdsCollection = false;  // records are read into memory
  bool holdsTurns = false;
  bool mayRestart = false;  // a reject can come too late to be left out, so that the run must start again

  Demand demand;
  RecordTree records;
  std::unique_ptr<Reading> streamed;  // for the passes
  std::unique_ptr<Reading> outside;   // for what lies outside the records; null if nothing does
  std::unique_ptr<Reading> atOnce;    // both, for an input of one batch

  std::deque<Reach> ownReaches;

  bool holds(const Term& records) const;
};

std::unique_ptr<const Plan> makePlan(const Program& program, PlanKey key);
// From the root down.
std::vector<const Reach*> wayTo(const Reach* reach);

// Works out what is read of the main input, once the feeds are known.
void addReadings(const Program& program, Plan& plan);
// What the whole map reads of a lookup.
std::unique_ptr<Reading> lookupReading(const Program& program, std::size_t index);

}  // namespace graft::core
