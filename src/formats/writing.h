// How a format writes: element events in, bytes out. What a format cannot hold throws a data Error with no place.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "io/streams.h"
#include "structures/node.h"
#include "values/buffer.h"
#include "values/value.h"

namespace graft::core {

// The order in which a writer needs an element's children. Otherwise they come in the structure's order.
enum class ChildOrder {
  Structure,
  AttributesFirst,
  LoopsLast,  // children that repeat, or hold something that does, after the others
};

// Events for one document start with the root's (open, leaf or copy) and the document is whole once the root is closed.
// Children are told apart by Element::index; a root cut down to one branch has only that child, whose index may be any.
// Values are already fitted to their elements (fitValue); null is passed only where it is to be written, and absent
// never. `name` is set for a wildcard element.
class Writer {
 public:
  // Everything needed to go back to a point between two events, in the same element or one around it.
  struct Mark {
    std::size_t size = 0;
    std::uint32_t depth = 0;
    std::uint32_t state = 0;
    std::uint64_t extra = 0;
  };

  virtual ~Writer() = default;

  // An element with no children. For type any, the value's own kind decides how it is written.
  virtual void leaf(const Element& element, const Value& value, const Name* name) = 0;
  virtual void open(const Element& element, const Name* name) = 0;
  // The open element's own value: after its attributes if the order is AttributesFirst, and before other children.
  // A null here makes the element nil; nothing but attributes goes with it.
  virtual void text(const Element& element, const Value& value) = 0;
  virtual void close(const Element& element) = 0;
  // Around all the occurrences, perhaps none, of an element that repeats.
  virtual void beginRepeat(const Element& /*element*/) {}
  virtual void endRepeat(const Element& /*element*/) {}
  // One occurrence of `element` from a subtree kept in order: `any` content from whichever format, or a verbatim node
  // from a format that the plan mirrors. Bound values go through readValue. For a `resumed` node the start is left
  // out, and for an `unfinished` one the end, so that the copies of successive batches, by fragment writers, join up.
  virtual void copy(const Element& element, const Node& node) = 0;

  virtual Mark mark() const = 0;
  virtual void rollback(const Mark& mark) = 0;

  // A writer for occurrences of the element at `path` (from the root, inclusive), as if between its beginRepeat and
  // endRepeat and after an earlier occurrence. Its bytes can be taken out between occurrences, and pieces from several
  // such writers joined in any order. It may be called from many threads, and at any point of this writer's document
  // unless the plan's fragmentsNeedPosition.
  virtual std::unique_ptr<Writer> fragment(const std::vector<const Element*>& path) const = 0;
  // Adds a fragment's bytes where an occurrence could stand. They are not empty, but may be only the first 16 or more
  // of them. The caller then takes out this writer's bytes, and sends all further pieces straight after them.
  virtual void splice(std::string_view bytes) = 0;

  // The bytes so far. The caller may take them out and clear it between events, if it then rolls back to no older mark.
  Buffer out;
};

// A format's options and an output root, prepared once and shared by threads. The root outlives it.
class WritePlan {
 public:
  virtual ~WritePlan() = default;
  virtual std::unique_ptr<Writer> writer() const = 0;
  virtual ChildOrder childOrder() const { return ChildOrder::Structure; }
  // Whether verbatim nodes read by the named format can be copied faithfully.
  virtual bool mirrors(std::string_view /*format*/) const { return false; }
  // Whether `any` content read by the named format must come to copy() in one piece.
  virtual bool copiesWhole(std::string_view /*format*/) const { return false; }
  // Whether rows repeat cells from outside their loop, so that fragment() must wait until those are written.
  virtual bool fragmentsNeedPosition() const { return false; }

  // The stage between the writers' bytes and the file (an encoding, a zip), or null if there is none.
  virtual std::unique_ptr<Sink> encode(Sink& /*file*/) const { return nullptr; }
  virtual bool canAppend() const { return false; }
  // If it can append: what its writer's bytes begin with, and what an append leaves out.
  virtual std::string_view header() const { return {}; }
  // Like encode, for bytes that will follow those of `existing`, which is not empty: it drops the header and the byte
  // order mark, and first ends an unended line. Throws a data Error if the existing header is another.
  virtual std::unique_ptr<Sink> encodeAfter(Input& /*existing*/, Sink& /*file*/) const { return nullptr; }
};

}  // namespace graft::core
