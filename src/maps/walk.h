// Walks over a Program, and what a term depends on.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "maps/program.h"
#include "values/callback.h"

namespace graft::core {

using TermVisitor = Callback<void(const Term&)>;

// The terms of a loop's clauses, but not its source.
void visitClauses(const Loop& loop, TermVisitor visit);
// The same, with each join given to `visitJoin` in place of its source.
void visitClauses(const Loop& loop, TermVisitor visit, Callback<void(const Join&)> visitJoin);

// Visits terms and bodies once each, however they are shared.
class Walker {
 public:
  using SourceGate = Callback<bool(const Term& source, const Equalities& equalities)>;

  // `enter` returns whether to go on into the term, and `gate` whether to go from a loop or a join to its source.
  Walker(const Program& program, Callback<bool(const Term&)> enter, std::optional<SourceGate> gate = std::nullopt)
      : enter_(enter), gate_(gate), seenTerms_(program.terms.size()), seenBodies_(program.bodies.size()) {}

  void term(const Term& term);
  void loop(const Loop& loop);
  // All of a production but its guard and its loop.
  void occurrence(const Production& production);
  void production(const Production& production);
  // All of a body but its children.
  void prelude(const Body& body);

 private:
  void optionalTerm(const Term* term);
  void source(const Term& source, const Equalities& equalities);
  void body(const Body& body);

  Callback<bool(const Term&)> enter_;
  std::optional<SourceGate> gate_;
  std::vector<bool> seenTerms_;
  std::vector<bool> seenBodies_;
};

// A local that a term reads, or only an ancestor of the element in it.
struct Anchor {
  static constexpr std::uint32_t kRoot = UINT32_MAX;

  Slot slot = kNoSlot;
  std::uint32_t ups = 0;

  bool operator==(const Anchor&) const = default;
};

// A term has the same values whenever all these are the same.
struct Dependence {
  std::vector<Anchor> anchors;
  bool onRun = false;   // on parameters, the main input or the clock
  bool onHost = false;  // on a host's function, which may answer differently each time
  std::vector<int> lookups;

  bool reads(Slot slot) const;
  void add(const Dependence& other);
};

// Remembers its answers. The terms must be complete.
class Dependencies {
 public:
  const Dependence& of(const Term& term);
  // Of the loop's source and clauses and of `inner`, less the loop's own variables.
  Dependence of(const Loop& loop, const Dependence& inner);
  // Of an occurrence, but not of the guard and the loop.
  Dependence of(const Production& production);

 private:
  Dependence work(const Term& term);
  Dependence of(const Body& body);

  std::unordered_map<const Term*, Dependence> known_;
};

}  // namespace graft::core
