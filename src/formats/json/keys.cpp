#include "formats/json/keys.h"

#include "formats/json/shapes.h"
#include "formats/json/strings.h"

namespace graft::core::json {

OutputKeys::OutputKeys(const Element& rootElement, bool indented) {
  const char* colon = indented ? ": " : ":";
  std::vector<const Content*> waiting;
  const auto keysOf = [&](const Content* content) {
    const auto [place, added] = byContent.try_emplace(content);
    if (added) waiting.push_back(content);
    return &place->second;
  };
  ownText = quoted(kTextKey) + colon;
  root.children = keysOf(rootElement.content);
  while (!waiting.empty()) {
    const Content* content = waiting.back();
    waiting.pop_back();
    Keys& keys = byContent[content];
    for (const Element* child : content->children) {
      if (keys.size() <= child->index) keys.resize(child->index + 1);
      keys[child->index] = {quoted(child->name) + colon, keysOf(child->content)};
      textWithAttributes |= child->attribute && (content->type != Type::None || content->nullable);
    }
  }
}

}  // namespace graft::core::json
