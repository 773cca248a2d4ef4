#include "maps/inferred_output.h"

#include <algorithm>

#include "structures/namespaces.h"

namespace graft::core {

InferredOutput::InferredOutput(const MapSyntax& map) : syntax_(*map.output), structure_(std::make_shared<Structure>()) {
  const Word& name = syntax_.structure.word;
  structure_->name = name.text;
  structure_->format = syntax_.format;
  structure_->source = map.source;
  root = &structure_->elements.emplace_back(Element{.name = name.text, .local = name.text, .span = name.span});
  structure_->root = root;
}

Content* InferredOutput::makeContent() { return &structure_->contents.emplace_back(); }

const Content* InferredOutput::leafContent(Type type) {
  return &structure_->contents.emplace_back(Content{.type = type, .nullable = true});
}

const Content* InferredOutput::merged(const std::vector<const Content*>& contents) {
  if (contents.size() == 1) return contents[0];
  const Content*& known = merged_[contents];
  if (known != nullptr) return known;
  Content* result = makeContent();
  known = result;
  std::vector<Element*> elements;
  std::vector<std::vector<const Content*>> below;
  for (const Content* content : contents) {
    result->type = commonType(result->type, content->type);
    result->nullable = result->nullable || content->nullable;
    for (const Element* child : content->children) {
      const auto index = static_cast<std::size_t>(
          std::ranges::find_if(elements, [&](const Element* each) { return each->name == child->name; }) -
          elements.begin());
      if (index == elements.size()) {
        elements.push_back(addChildLike(*result, *child));
        below.emplace_back();
      }
      elements[index]->max = std::max(elements[index]->max, child->max);
      below[index].push_back(child->content);
    }
  }
  if (result->type == Type::Any && !elements.empty()) result->type = Type::String;
  for (std::size_t i = 0; i < elements.size(); ++i) elements[i]->content = merged(below[i]);
  return result;
}

void InferredOutput::keepList(const Element& element, const Content& input) {
  for (Content& content : structure_->contents) {
    if (&content == element.content) content.list = input.list;
  }
}

const Content* InferredOutput::contentLike(const Content& input) {
  const Content*& known = like_[&input];
  if (known != nullptr) return known;
  Content* content = makeContent();
  known = content;
  content->type = input.type;
  content->list = input.list;
  content->nullable = input.type != Type::None || input.nullable;
  for (const Element* child : input.children) addChildLike(*content, *child)->content = contentLike(*child->content);
  return content;
}

Element* InferredOutput::add(Content& parent, Element element) {
  element.min = 0;
  element.index = static_cast<std::uint32_t>(parent.children.size());
  Element* added = &structure_->elements.emplace_back(std::move(element));
  parent.children.push_back(added);
  return added;
}

Element* InferredOutput::addChild(Content& parent, const std::string& name, Span span) {
  static const Namespaces builtIn;
  return add(parent, builtIn.element({name, span}));
}

Element* InferredOutput::addChildLike(Content& parent, const Element& input) {
  Element* element = add(parent, input);
  element->max = input.repeats() ? kUnbounded : 1;
  return element;
}

bool InferredOutput::wantsRows() const {
  const std::string& format = syntax_.format->name.text;
  return syntax_.list || format == "csv" || format == "tsv" || format == "jsonl" || format == "xlsx";
}

std::shared_ptr<const Structure> InferredOutput::finish() {
  const auto isTable = [](const Content& content) {
    return content.type == Type::None && content.children.size() == 1 && content.children[0]->repeats();
  };
  for (Element& element : structure_->elements) {  // a lone container of values is a table's one row
    const bool alone = root->content->children.size() == 1 && root->content->children[0] == &element;
    if (alone && wantsRows() && !element.content->children.empty() && !holdsLoop(*element.content))
      element.max = kUnbounded;
  }
  for (Content& content : structure_->contents) {
    const bool isRoot = &content == root->content;
    bool isSheet = false;
    for (const Element* child : root->content->children) {
      isSheet = isSheet || (syntax_.format->name.text == "xlsx" && child->content == &content && !child->repeats());
    }
    if (isTable(content) && (isRoot ? wantsRows() : isSheet)) content.list = true;
  }
  return structure_;
}

}  // namespace graft::core
