// What samples hold, by path. Surveys of batches are made apart and merged in order.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "importers/samples/type_guess.h"
#include "importers/sketch.h"
#include "structures/node.h"

namespace graft::core {

struct Member;

// What was found in all the occurrences of an element.
struct Findings {
  // What a value was. Text that is blank tells less than other text; a Fraction is a number that is no int64.
  enum Seen : unsigned {
    Null = 1U << 0,
    Blank = 1U << 1,
    Text = 1U << 2,
    Integer = 1U << 3,
    Fraction = 1U << 4,
    Boolean = 1U << 5,
    Date = 1U << 6,
    Time = 1U << 7,
    DateTime = 1U << 8,
    Container = 1U << 9,
    Array = 1U << 10,
    Mixed = 1U << 11,   // text beside child elements
    Opaque = 1U << 12,  // only `any` can hold it
  };

  unsigned seen = 0;
  std::uint64_t count = 0;
  std::uint64_t nulls = 0;
  TypeGuess guess;
  std::vector<std::unique_ptr<Member>> members;  // in the order of first appearance
  std::unordered_multimap<std::string_view, Member*> byLocalName;
  std::unique_ptr<Member> others;   // stands for all members, once there were too many names
  std::unique_ptr<Findings> items;  // of an array that has no name: the root, or one in an array
  const Findings* parent = nullptr;
  const Member* owner = nullptr;
  Member* lastFirst = nullptr;
};

struct QualifiedName {
  std::string local;
  std::string uri;

  bool operator==(const QualifiedName&) const = default;
  bool operator<(const QualifiedName& other) const {
    return local != other.local ? local < other.local : uri < other.uri;
  }
};

// A child's name, and how it occurs. If its value is an array, the findings are those of the items.
struct Member {
  QualifiedName name;
  bool attribute = false;
  bool repeats = false;
  bool array = false;

  std::uint64_t parents = 0;                  // how many occurrences of the parent have it
  std::size_t position = 0;                   // in the parent's members
  std::unordered_set<std::size_t> followers;  // the positions of the members that came right after it
  Findings own;
  Findings* findings = &own;  // or those of a recursive name

  Member* lastFollower = nullptr;
  std::uint64_t lastVisit = 0;
};

class Survey {
 public:
  struct Settings {
    bool guessTypes = false;
    bool tabular = false;                // names are those of columns, of which there may be many
    std::size_t mostMembers = SIZE_MAX;  // of one element
  };

  explicit Survey(Settings settings) : settings_(settings) {}

  // Takes in all of a batch but the counts of its partial nodes, which need the batches before it.
  void add(const Node& root);
  // Takes in a survey of the next batch, and the counts that it left out.
  void merge(const Survey& batch, const Node& root);
  // Takes in the next batch itself.
  void addWhole(const Node& root);
  // Takes in the survey of another sample.
  void mergeAll(const Survey& other);
  // Whether `add` gave up at Settings::mostMembers. The findings are then of no use.
  bool overflowed() const { return overflowed_; }
  // The same findings, with every element of a recursive name counted under that name.
  std::unique_ptr<Survey> folded() const;

  const Findings& root() const { return root_; }
  // The names that nest in themselves, each with one set of findings wherever it stands.
  const std::map<QualifiedName, Findings>& recursive() const { return recursive_; }
  // By URI, the first prefix seen.
  const std::map<std::string, std::string>& prefixes() const { return prefixes_; }

 private:
  // How far the children of one occurrence have been counted.
  struct Visit {
    std::vector<Member*> members;
    Member* previous = nullptr;
  };

  Member& memberFor(Findings& parent, const Name& name, bool attribute);
  Member& addMember(Findings& parent, const Name& name, bool attribute);
  Member& othersOf(Findings& parent);
  static Findings& itemsOf(Findings& array);
  void addValue(Findings& findings, const Node& node);
  void addChildren(Findings& findings, const Node& node);
  void addItems(Findings& items, const Node& array);
  void addText(Findings& findings, const Node& node) const;
  Member& nextMember(Findings& parent, const Node& child, Member* previous);
  static void count(Member& member, std::uint64_t visit);
  void countPartialItems(Findings& items, const Node& array, std::size_t depth);
  void countPartial(Findings& findings, const Node& node, std::size_t depth);
  void mergeFindings(Findings& into, const Findings& from);
  Member& matchFor(Findings& into, std::size_t known, const Findings& from, const Member& member);
  void mergeMember(Member& into, const Member& from);

  Settings settings_;
  Findings root_;
  std::map<QualifiedName, Findings> recursive_;
  std::map<std::string, std::string> prefixes_;
  bool overflowed_ = false;
  std::size_t paths_ = 0;  // the members that are neither attributes nor recursive
  std::uint64_t visits_ = 0;
  std::vector<std::pair<Member*, const Node*>> pending_;  // children that are counted and not yet entered
  std::vector<Visit> unfinished_;                         // by depth
};

}  // namespace graft::core
