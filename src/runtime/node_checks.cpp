#include "runtime/node_checks.h"

#include <format>
#include <tuple>

#include "diagnostics/fail.h"

namespace graft::core {

Diagnostic describeSecond(const Node& second, const Place& first) {
  Diagnostic diagnostic{
      .message = std::format("`{}` occurs a second time, but the structure allows it once; the first is at {}",
                             second.element->name, toString(first)),
      .hint = "if it may repeat, give it `0..*` in the input structure and loop over it"};
  if (second.kind == NodeKind::Text) diagnostic.value = second.text();
  placeAt(diagnostic, second);
  return diagnostic;
}

void failSecond(const Node& second, const Place& first) { throw Error(Fault::Data, describeSecond(second, first)); }

Diagnostic describeBroken(const Node& node) {
  Diagnostic diagnostic{.message = std::string(node.text())};
  placeAt(diagnostic, node);
  return diagnostic;
}

void failBroken(const Node& node) { throw Error(Fault::Data, describeBroken(node)); }

bool precedes(const Node& first, const Node& second) {
  if (first.resumed != second.resumed) return first.resumed;
  return std::tie(first.part, first.line, first.column) < std::tie(second.part, second.line, second.column);
}

}  // namespace graft::core
