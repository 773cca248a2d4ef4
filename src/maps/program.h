// A checked map: every name is a slot or an element, every conversion is explicit, and functions, blocks and `*` are
// spelled out. It is immutable and shared by threads. Terms and bodies may be shared and recursive.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "functions/function.h"
#include "maps/map_syntax.h"
#include "structures/structure.h"

namespace graft::core {

struct Body;
struct Loop;
struct Term;

// The place of a variable, or of a loop's item, among a thread's locals.
using Slot = std::uint32_t;
constexpr Slot kNoSlot = UINT32_MAX;

// An input element that the map gets to, by one way from a root. The trees of these say what must be read: there is
// one for what lies outside the records, one for each lookup, and one for each Records term.
struct Reach {
  const Element* element = nullptr;
  Reach* parent = nullptr;
  std::uint32_t number = 0;                  // its index in Program::reaches; those that a plan makes follow
  std::map<std::uint32_t, Reach*> children;  // by Element::index
  int lookup = -1;                           // which lookup it is in; -1 for the main input
  bool whole = false;                        // anything below may be read
  bool copied = false;                       // by `*`
  bool verbatim = false;                     // may be copied faithfully
  bool carried = false;                      // a `*` on its parent takes it, though no term of this tree steps to it
};

// What the checker knows of a term's values.
struct Shape {
  Type type = Type::Any;
  std::vector<Reach*> reaches;  // if the values are elements: those that they may be
  bool many = false;
  bool narrowed = false;  // many, but a condition may leave one
  bool listed = false;    // the one value is a List of such values

  bool isElement() const { return !reaches.empty(); }
};

// A user's function, checked for the arguments of one call and for the calls inside it that are like them.
struct Routine {
  std::string name;
  std::vector<Slot> parameters;
  const Term* value = nullptr;
  Slot firstSlot = 0;  // its locals, which a recursive call saves
  Slot endSlot = 0;
  bool recursive = false;
};

struct Term {
  enum class Kind {
    Constant,    // value
    Parameter,   // index
    Local,       // slot
    Root,        // of the input that holds the node in `slot`; of every input in turn for kNoSlot
    Lookup,      // the root of lookup `index`
    Records,     // operand 0, a path down from a Root to a repeating element: it can be streamed
    Child,       // of operand 0: those that are among `elements`
    Descendant,  // the same at any depth, in document order
    Parent,      // of operand 0
    Read,        // the values of the elements of operand 0
    Convert,     // operand 0 as `wants`
    Call,        // function(operands)
    Invoke,      // routine(operands)
    For,         // operand 0 for each turn of `loop`
    Nth,         // the value of operand 0 at position operand 1
    Only,        // the one value of operand 0; a second is a data error
    Collect,     // the values of operand 0 as one List, for a variable
    Items,       // the values in the List of operand 0
  };

  Kind kind = Kind::Constant;
  std::uint32_t number = 0;  // its index in Program::terms
  Span span;                 // the expression or statement that it came from
  Shape shape;
  bool readsData = false;  // its value depends on an input or a lookup
  std::vector<const Term*> operands;

  Value value;
  std::size_t index = 0;
  Slot slot = kNoSlot;
  std::string name;  // Local, Parameter, Lookup: as the map calls it
  std::vector<const Element*> elements;
  Wants wants = Wants::Anything;
  const Function* function = nullptr;
  const Routine* routine = nullptr;
  const Loop* loop = nullptr;
};

// The equalities of a condition that a hash index can serve: each of `keys` reads only the candidate, and is compared
// with the `probes` at the same position, which does not read it.
struct Equalities {
  std::vector<const Term*> keys;
  std::vector<const Term*> probes;
  const Term* rest = nullptr;  // what must also hold of a candidate with equal keys
};

struct Join {
  Span span;
  JoinKind kind = JoinKind::Inner;
  JoinMatches matches = JoinMatches::One;
  const Term* source = nullptr;
  Slot slot = kNoSlot;
  const Term* on = nullptr;
  Equalities equalities;
};

struct Carry {
  Slot slot = kNoSlot;
  const Term* start = nullptr;
  const Term* next = nullptr;
};

struct SortKey {
  const Term* key = nullptr;
  bool descending = false;
};

struct Loop {
  std::uint32_t number = 0;  // its index in Program::loops
  Span span;
  const Term* source = nullptr;
  Slot item = kNoSlot;
  // Set when the source is a `$group`: the slots that take each member's variables, the item first.
  std::vector<Slot> restored;
  std::vector<Join> joins;
  const Term* where = nullptr;
  Equalities equalities;               // of `where`, if there are no joins
  std::vector<const Loop*> otherwise;  // the earlier loops, over this loop's item, which must all refuse it
  std::vector<Carry> carries;
  bool adjacent = false;
  std::vector<const Term*> groupBy;
  Slot group = kNoSlot;
  std::vector<const Term*> distinctBy;
  std::vector<SortKey> sortBy;
  const Term* limit = nullptr;
  Slot index = kNoSlot;  // if LoopIndex is used
  // What one turn consists of, before grouping: the item, what is restored, the joins and the carries.
  std::vector<Slot> variables;
};

// A value for a local, given on entering a body.
struct Binding {
  Slot slot = kNoSlot;
  const Term* value = nullptr;
};

// One statement's occurrences of an output element: at most one, or one for each turn of the loop.
struct Production {
  Span span;
  const Term* guard = nullptr;  // evaluated before the loop
  const Loop* loop = nullptr;
  bool star = false;  // implied by `*`
  // An occurrence is a plain value, or else a body. With bindings, the body reads no other local from outside, and
  // may be under way already.
  const Term* value = nullptr;
  const Body* body = nullptr;
  std::vector<Binding> bindings;
  // The input element that `*` alone copies into the same content. If the formats allow it, or if it is `any` content
  // (which has no body), it is copied faithfully.
  const Term* original = nullptr;
};

// What happens on entering a body, in the statements' order.
struct Action {
  enum class Kind {
    Let,     // slot = value
    Assert,  // value, or an error with message
    Pick,    // runs the loop, which may have one turn, and keeps that turn's variables; slot = whether it had one
  };

  Kind kind = Kind::Let;
  Span span;
  const Term* guard = nullptr;
  Slot slot = kNoSlot;
  const Term* value = nullptr;
  const Term* message = nullptr;
  const Loop* loop = nullptr;
};

// Everything that the map writes for one child of an output element. A required child may have no productions.
struct Child {
  const Element* element = nullptr;
  std::vector<Production> productions;
};

// The content of one output element, from all the statements that share it.
struct Body {
  std::uint32_t number = 0;  // its index in Program::bodies
  const Content* content = nullptr;
  std::vector<Action> actions;
  std::vector<Production> text;  // each `. =`, with a guard and a value
  std::vector<Child> children;   // in the structure's order
  const Term* keptBy = nullptr;  // true if a `when` or loop among its statements keeps it from being hollow
  const Term* source = nullptr;  // the element that it copies, which gives its null and a wildcard's name
  bool readsData = false;
  Slot firstSlot = 0;  // its locals, which entering it with bindings saves
  Slot endSlot = 0;
};

struct MapParameter {
  std::string name;
  Span span;
  Type type = Type::String;
  const Term* fallback = nullptr;  // null: it must be given
};

struct MapLookup {
  std::string name;
  Span span;
  std::shared_ptr<const Structure> structure;
  std::optional<std::string> file;  // the default, as a path from the working folder
  Reach* root = nullptr;
};

struct Program {
  MapSyntax syntax;
  std::vector<MapSyntax> used;
  Registry functions;
  std::shared_ptr<const Structure> input;
  std::shared_ptr<const Structure> output;  // made by the checker for `output NAME as FORMAT`
  std::vector<MapParameter> parameters;
  std::vector<MapLookup> lookups;
  Production root;           // of the output root
  Reach* outside = nullptr;  // what is read from the input's root, other than through Records
  Slot slotCount = 0;
  std::vector<Diagnostic> warnings;  // such as required elements that nothing maps

  // What the pointers point into.
  std::deque<Term> terms;
  std::deque<Loop> loops;
  std::deque<Body> bodies;
  std::deque<Routine> routines;
  std::deque<Reach> reaches;
  std::deque<std::string> texts;
};

// Parses and checks a map, with the structures and files that it names. After mistakes the program must not be run, but
// holds what could be checked, for an editor to show; `input`, `output` and `root.body` may then be null.
std::shared_ptr<const Program> checkMap(std::shared_ptr<const SourceText> source, Library& library,
                                        const Registry& functions, Mistakes& mistakes);

// Checks an expression that reads no input, as the value of `root`. The variables become parameters of type string.
std::shared_ptr<const Program> checkFormula(const Expr& expression, const std::vector<std::string>& variables,
                                            const Registry& functions, Mistakes& mistakes);

// The child of `input` that `*` takes for `output`: the one with exactly its name, else the only one that differs in
// no more than case, spaces, `_`, `-`, `@` and prefix. Null if there is none.
const Element* matchByName(const Content& input, const Element& output);

}  // namespace graft::core
