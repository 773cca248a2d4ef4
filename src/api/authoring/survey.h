// Where each statement of a map writes and what it reads, as it was written. Unlike the checked program, this also
// knows of the names that a structure no longer has.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/authoring/trail.h"

namespace graft::authoring {

// A statement that writes: a value, a container or a `*`. The whole map is a site too, with no statement.
struct Site {
  const Statement* statement = nullptr;
  const Site* parent = nullptr;
  Trail target;
  Scope outer;
  Scope inner;                      // inside its loop
  std::string block;                // the block that it stands in
  std::optional<Trail> copied;      // what a `*` takes its children from
  std::vector<const Site*> inside;  // the sites of its body

  bool is(Statement::Kind kind) const { return statement != nullptr && statement->kind == kind; }
  bool isBlock() const { return statement == nullptr || is(Statement::Kind::Container); }
  bool names() const { return statement == nullptr || !statement->target.empty(); }
  const core::LoopSyntax* loop() const { return statement != nullptr && statement->loop ? &*statement->loop : nullptr; }
  bool isInside(const Site& other) const { return this == &other || (parent != nullptr && parent->isInside(other)); }
  // The statement that gives its element a value: its own, or a `. =` inside.
  const Statement* valuing() const;
  // Null if it has none.
  const Expr* expression(Field field) const;
};

// A path that starts at the current element.
struct RelativePath {
  const Expr* path = nullptr;
  const Site* site = nullptr;
  const void* mover = nullptr;
  std::optional<Trail> trail;
};

struct Reading {
  Trail source;
  const Site* site = nullptr;
  Role role = Role::Value;
  std::optional<Trail> partner;
};

// An output element that a `*` fills.
struct Copy {
  const Site* star = nullptr;
  Trail target;
  Trail source;
  Scope scope;  // in which a statement for it would stand
};

class Survey {
 public:
  Survey(Sources& sources, std::shared_ptr<const core::SourceText> map);
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;

  const core::SourceText& source() const { return *program->syntax.source; }
  // These throw if the map lacks the structure.
  Trail input(const std::string& key) const;
  Trail output(const std::string& key) const;

  // The sites that name the element, in the text's order; for the root, the whole map.
  std::vector<const Site*> sitesOf(const Trail& target) const;
  // Null if the element has no such rule.
  const Site* siteAt(const Spot& spot) const;
  // The innermost site whose statement holds that byte of the map.
  const Site* siteAround(std::size_t offset) const;
  // The output element that a mistake, or a data error, is about.
  std::optional<std::string> elementOf(const Diagnostic& diagnostic) const;

  // What a `*` fills directly, and what that fills in turn.
  std::vector<Copy> copiesBy(const Site& star) const;
  static std::vector<Copy> copiesInside(const Copy& copy);
  std::optional<Copy> copyOf(const Trail& target) const;

  // Nothing if it is not a path to known elements.
  std::optional<Trail> resolve(const Expr& path, const Scope& scope) const;
  Scope enter(const core::LoopSyntax& loop, const Scope& outer) const;

  core::Mistakes mistakes;
  std::shared_ptr<const core::Program> program;
  std::vector<Trail> roots;  // of the input and the lookups
  std::deque<Site> sites;    // none if there is no output structure
  std::vector<Reading> readings;
  std::vector<RelativePath> relativePaths;
};

// Fills the survey's sites, readings and relative paths.
void walkStatements(Survey& survey);

}  // namespace graft::authoring
