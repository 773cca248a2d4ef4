// What `*` means: a body for each pair of input and output contents, made once and shared.
#pragma once

#include <map>
#include <tuple>

#include "maps/terms.h"

namespace graft::core {

class Copier {
 public:
  explicit Copier(TermMaker& terms, const Program& program) : terms_(terms), program_(program) {}

  // Makes `production` fill one `output` from the single element `source`. With `attributesOnly`, other children of a
  // source that has a value are left.
  void fill(Production& production, const Term* source, const Element& output, bool attributesOnly);
  // The body of a required element that nothing maps.
  const Body* emptyBody(const Content& content);
  // Adds the required children that the body lacks, and puts all in the structure's order.
  void complete(Body& body);

 private:
  void fillUnmarked(Production& production, const Term* source, const Element& output, bool attributesOnly);
  const Body* body(const Element& input, const Content& output, bool attributesOnly, Span span);
  void markRead(Reach& reach, const Content& output, bool attributesOnly, std::vector<const Content*>& open,
                std::size_t& budget);

  TermMaker& terms_;
  const Program& program_;
  std::map<std::tuple<const Content*, const Content*, bool>, const Body*> bodies_;
  std::vector<const Content*> unmapped_;  // the empty bodies under way, so that an element that requires itself ends
};

}  // namespace graft::core
