// One way of reading an input: which elements are bound, and where batches may be cut.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "formats/format.h"
#include "runtime/searches.h"

namespace graft::core {

class ReachSet {
 public:
  bool contains(const Reach* reach) const {
    return reach->number / kBits < words_.size() && (words_[reach->number / kBits] & bitOf(*reach)) != 0;
  }
  void insert(const Reach* reach);
  void insert(const ReachSet& other);

 private:
  static constexpr std::size_t kBits = 64;
  static std::uint64_t bitOf(const Reach& reach) { return std::uint64_t{1} << reach.number % kBits; }

  std::vector<std::uint64_t> words_;  // a bit for each Reach::number
};

// The reaches that the terms of a plan get to.
struct Demand {
  ReachSet stepped;  // by a step down
  ReachSet touched;  // in any way

  void note(const Term& term);
  void add(const Demand& other);
};

// The ways from the input's root to the records of all feeds.
struct RecordTree {
  const Element* element = nullptr;
  std::vector<RecordTree> children;
  std::vector<std::size_t> feeds;  // whose record this is
  bool unit = false;               // it must be in one batch
  bool mirrored = false;
  std::vector<const Reach*> reaches;
  Projections context;  // what the records below read of this element; empty if nothing

  const RecordTree* child(const Element* wanted) const;
  const Projection* contextRoot() const { return context.all.empty() ? nullptr : &context.root(); }
  bool hasContext() const;
};

// What one thread needs to parse batches.
struct Workspace {
  std::unique_ptr<BatchParser> parser;
  Batch batch;
  Arena arena;
  ParsedBatch parsed;

  Node& parse(Document& document);
};

// A Reading in one format. It keeps workspaces for later runs.
class Reader {
 public:
  struct Return {
    const Reader* reader;
    void operator()(Workspace* workspace) const;
  };
  using Lease = std::unique_ptr<Workspace, Return>;

  Reader(std::shared_ptr<const Format> format, const Projections& projections);
  Lease lease() const;

  std::shared_ptr<const Format> format;
  std::unique_ptr<ReadPlan> plan;

 private:
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Workspace>> idle_;
};

struct ReadingRecipe {
  const Element* root = nullptr;
  const Demand* demand = nullptr;
  std::vector<const Reach*> trees;
  std::vector<const Reach*> fixedTrees;  // of these, only what does not repeat
  const RecordTree* records = nullptr;   // null: everything is merged in memory, so it may be cut anywhere
  std::vector<Way> onlySearched;         // collections whose rows may be packed, and so are never cut
  bool everything = false;
  bool verbatim = false;
  bool rejects = false;
  bool onlySteps = false;      // leave out what is only on the way to something
  bool contextIsUnit = false;  // never cut an element that its records read
};

class Reading {
 public:
  struct Facts {
    const Projection* parent = nullptr;  // null for the root, and where the projection is shared
    bool named = false;                  // the map itself reads it
  };

  explicit Reading(const ReadingRecipe& recipe);
  std::shared_ptr<const Reader> reader(const std::shared_ptr<const Format>& format) const;
  // Whether a repeating element is bound.
  bool repeats() const;

  Projections projections;
  std::vector<Facts> facts;  // by Projection::number
  std::vector<Way> onlySearched;

 private:
  mutable std::mutex mutex_;
  mutable std::map<const Format*, std::shared_ptr<const Reader>> readers_;
};

}  // namespace graft::core
