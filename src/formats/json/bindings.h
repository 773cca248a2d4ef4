// Projections, prepared for looking up JSON's keys.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "structures/projection.h"

namespace graft::core::json {

struct Binding;

// A child of an element, read or not.
struct Member {
  std::string key;
  std::string spelled;  // in quotes and escaped, then padding
  std::size_t spelledSize = 0;
  const Binding* binding = nullptr;  // null if it is not read
};

enum class Shape : std::uint8_t {
  Scalar,  // a type and no children
  Object,  // no type
  Either,  // a type and children: an object with "#text", or the bare value
  List,
  Any,
};

struct Binding {
  // The child of that name, or null.
  const Member* named(std::string_view key) const;
  const Member* wildcardFor(std::string_view key) const {
    return key.starts_with('@') && anyAttribute != nullptr ? anyAttribute : anyName;
  }
  // Keys mostly come in the structure's order.
  const Member* expectedAfter(const Member* member) const {
    return member + 1 < members.data() + members.size() ? member + 1 : nullptr;
  }

  const Projection* projection = nullptr;
  const Element* element = nullptr;
  Shape shape = Shape::Scalar;
  bool repeats = false;
  bool detailed = false;  // its nodes need a NodeDetail
  bool ordered = false;   // and their children are listed in order
  bool record = false;
  std::uint32_t number = 0;
  std::uint32_t slot = 0;
  std::uint32_t slotCount = 0;
  const Binding* item = nullptr;  // of a list, if it is read
  std::vector<Member> members;    // those with names
  std::vector<Member> wildcards;
  std::vector<const Member*> table;  // by hash, with a size that is a power of two and gaps
  const Member* anyName = nullptr;
  const Member* anyAttribute = nullptr;
};

// By Projection::number, so the root is first. They point to each other: move the vector, never copy it.
std::vector<Binding> makeBindings(const Projections& projections);

}  // namespace graft::core::json
