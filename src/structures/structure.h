// What a document looks like. A Structure is immutable once loaded, and may be shared by threads.
// Contents are shared by all their heirs and may be recursive, so a walk over them must remember where it has been.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "syntax/tree.h"
#include "values/convert.h"

namespace graft::core {

struct Element;
struct ValueLimits;  // min max minLength maxLength matches values

constexpr std::uint32_t kUnbounded = UINT32_MAX;

// A `one of`. Each of its alternatives has a min of 0.
struct Choice {
  std::vector<std::uint32_t> members;  // indexes into Content::children, in a row
  bool required = true;                // one member must be there
  bool repeats = false;                // several members may be there
};

// What an element holds, apart from its name and occurrences. Two elements are "the same element of the same
// structure" when they point to one Content.
struct Content {
  Type type = Type::None;  // None: a pure container. Any: a subtree carried unread, with no children here.
  bool list = false;       // the one child repeats
  bool nullable = false;
  std::optional<std::string> nullText;  // a spelling of null; implies nullable
  std::optional<int> scale;
  Spelling spelling;
  std::shared_ptr<const ValueLimits> limits;
  std::vector<const Element*> children;  // attributes too, in the structure's order
  std::vector<Choice> choices;
  std::string typeName;         // if this is a named `type`, unchanged
  std::vector<Option> options;  // as written, inherited ones too

  // A string whose text is its value, with nothing to convert or check.
  bool plainText() const { return type == Type::String && !nullText && !limits; }
  // Any value of the type will do, and is spelled the plain way.
  bool unrestricted() const { return !nullText && !limits && !scale && spelling.plain(); }
};

struct Element {
  std::string name;   // as in a map: "id", "@id", "cbc:ID", "*", "@*"
  std::string local;  // without `@` and prefix
  std::string prefix;
  std::vector<std::string> uris;  // read any, write the first; none: in no namespace
  bool attribute = false;
  bool wildcard = false;  // matches every name that its siblings do not
  std::uint32_t min = 1;
  std::uint32_t max = 1;
  std::uint32_t index = 0;  // in the parent's children, and so its slot in the parent's Node
  const Content* content = nullptr;
  Span span;

  bool repeats() const { return max > 1; }
};

struct Structure {
  std::string name;  // the file's stem
  std::optional<Configured> format;
  const Element* root = nullptr;

  // What the pointers above point into.
  std::shared_ptr<const SourceText> source;
  std::deque<Element> elements;
  std::deque<Content> contents;
  std::vector<std::shared_ptr<const Structure>> bases;
};

// Whether an element at any depth in it repeats.
bool holdsLoop(const Content& content);
inline bool isOrHoldsLoop(const Element& element) { return element.repeats() || holdsLoop(*element.content); }

// The element of every Node inside `any` content: a repeating wildcard of type any.
const Element& anyElement();

}  // namespace graft::core
