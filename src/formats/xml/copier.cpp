#include "formats/xml/copier.h"

#include <utility>

#include "formats/xml/names.h"
#include "structures/element_values.h"

namespace graft::core::xml {
namespace {

constexpr std::string_view kTextKey = "#text";

bool isAny(const Node& node) { return node.element->content->type == Type::Any; }
const Node* firstOf(const Node& node) { return node.ordered ? node.detail->first : nullptr; }

// An object or an array from JSON. In XML, `any` content always has text.
bool isForeign(const Node& node) {
  return isAny(node) && (node.kind == NodeKind::Container || node.kind == NodeKind::Array);
}

bool isScalarMember(const Node& child) { return isForeign(*child.parent) && !isForeign(child); }

// A member of a JSON object that comes after a cut is too late for the start tag.
bool isAttribute(const Node& child) {
  if (!isForeign(*child.parent)) return child.attribute || child.element->attribute;
  return !child.parent->resumed && !isForeign(child) && (child.attribute || child.detail->name.local.starts_with('@'));
}

bool isText(const Node& child) {
  return child.kind == NodeKind::TextRun || (isScalarMember(child) && child.detail->name.local == kTextKey);
}

// A child that is left out counts too, since a batch that has none of the others cannot know of them.
bool isContent(const Node& child) {
  return child.kind != NodeKind::Declaration && child.kind != NodeKind::EmptyArray && !isAttribute(child);
}

bool listsNil(const Node& node) {
  for (const Node* child = firstOf(node); child != nullptr; child = child->detail->following) {
    if (child->attribute && child->detail->name.local == "nil" && child->detail->name.uri == kXsiUri) return true;
  }
  return false;
}

bool hasContent(const Node& node) {
  const Node* child = firstOf(node);
  while (child != nullptr && !isContent(*child)) child = child->detail->following;
  return child != nullptr || node.partial();
}

}  // namespace

void Copier::copy(const Element& element, const Tag& tag, const Node& node, std::size_t depth, bool flat) {
  const Pen::Scope outer = pen_.scope();
  const Name source = node.detail != nullptr ? node.detail->name : Name{};
  Name name{tag.local, tag.prefix, tag.uri};
  if (element.wildcard) {
    name.local = pen_.allowedName(nameOf(node));
    if (!source.uri.empty()) name = {name.local, source.prefix, source.uri};
  } else if (node.element->local == element.local && pen_.tags.writtenFor(source.uri) == tag.uri) {
    name.prefix = source.prefix;
    if (node.element->content == element.content && isLocalName(source.local) && !isAny(node))
      name.local = source.local;
  }
  writeElement(node, name, {depth, flat, true});
  pen_.leave(outer);
}

Value Copier::valueOf(const Node& node) {
  if (node.kind != NodeKind::Broken && isAny(node)) {
    return node.kind == NodeKind::Null ? Value::null() : Value::ofText(node.text());
  }
  const Content& content = *node.element->content;
  if (content.type == Type::None) return node.kind == NodeKind::Null ? Value::null() : Value();
  arena_.reset();
  const Value value = readValue(node, arena_);
  return content.scale ? fitValue(value, content, arena_) : value;
}

// The start tag of a resumed node is made and taken back, for the declarations that it leaves in force.
void Copier::writeElement(const Node& node, const Name& name, Level level) {
  Buffer& out = pen_.out;
  const std::size_t before = out.size();
  out.append('<');
  pen_.name(name);
  writeDeclarations(node, name, level.top);
  writeAttributes(node);
  if (node.resumed) out.truncate(before);

  const Content& content = *node.element->content;
  if (hasContent(node)) {
    if (!node.partial() && !isAny(node)) valueOf(node);
    level.flat |= content.type != Type::None && !isForeign(node);
    if (!node.resumed) out.append('>');
    writeChildren(node, level);
    if (node.unfinished) return;
  } else {
    const Value value = isForeign(node) ? Value() : valueOf(node);
    if (node.kind == NodeKind::Null && !listsNil(node)) pen_.nil();
    out.append('>');
    const std::size_t textBegin = out.size();
    if (node.kind != NodeKind::Null) writeValue(node, value, Within::Text);
    if (out.size() == textBegin) {
      out.truncate(textBegin - 1);
      return out.append("/>");
    }
  }
  out.append("</");
  pen_.name(name);
  out.append('>');
}

// Values may use any prefix that is in force, so the top of a copy also declares what it `inherited`.
void Copier::writeDeclarations(const Node& node, const Name& name, bool inherited) {
  if (inherited) inherited_.reset();
  bool hasDefault = false;
  for (const Node* owner = &node; owner != nullptr && (inherited || owner == &node); owner = owner->parent) {
    for (const Node* child = firstOf(*owner); child != nullptr && child->kind == NodeKind::Declaration;
         child = child->detail->following) {
      const std::string_view prefix = child->detail->name.prefix;
      if (inherited) {
        if (prefix.empty() ? std::exchange(hasDefault, true) : inherited_.find(prefix) != nullptr) continue;
        inherited_.declare(prefix, {});
      }
      const std::string_view uri = isAny(*owner) ? child->text() : pen_.tags.writtenFor(child->text());
      if (prefix != name.prefix || uri == name.uri) pen_.declare(prefix, uri);
    }
  }
  pen_.declare(name.prefix, name.uri);
}

void Copier::writeAttributes(const Node& node) {
  for (const Node* child = firstOf(node); child != nullptr; child = child->detail->following) {
    if (child->rejected || child->kind == NodeKind::Null || !isAttribute(*child)) continue;
    if (isForeign(node)) {
      pen_.beginAttribute({pen_.allowedName(child->detail->name.local.substr(child->attribute ? 0 : 1))});
      pen_.refuseRepeatedAttribute();
    } else {
      pen_.beginAttribute(nameOfChild(*child));
    }
    writeValue(*child, valueOf(*child), Within::Attribute);
    pen_.out.append('"');
  }
}

// A line break goes before each child and the end tag, unless text stands there.
void Copier::writeChildren(const Node& node, Level level) {
  for (const Node* child = firstOf(node); child != nullptr && isForeign(node); child = child->detail->following) {
    level.flat |= isText(*child);
  }
  bool afterText = false;
  for (const Node* child = firstOf(node); child != nullptr; child = child->detail->following) {
    if (child->rejected) afterText = false;
    if (child->rejected || !isContent(*child)) continue;
    if (isText(*child)) {
      writeValue(node, Value::ofText(child->text()), Within::Text);
      afterText = true;
      continue;
    }
    const Pen::Scope outer = pen_.scope();
    const Name name = nameOfChild(*child);
    const auto writeOne = [&](const Node& one) {
      const Pen::Scope around = pen_.scope();
      if (!level.flat && !afterText && !one.resumed) pen_.newLine(level.depth + 1);
      writeElement(one, name, {level.depth + 1, level.flat, false});
      pen_.leave(around);
      afterText = false;
    };
    // An object's array is an element that repeats.
    if (child->kind == NodeKind::Array && node.kind != NodeKind::Array) {
      for (const Node* item = firstOf(*child); item != nullptr; item = item->detail->following) {
        if (!item->rejected) writeOne(*item);
      }
    } else {
      writeOne(*child);
    }
    pen_.leave(outer);
  }
  if (!level.flat && !afterText && !node.unfinished) pen_.newLine(level.depth);
}

void Copier::writeValue(const Node& node, const Value& value, Within within) {
  try {
    appendSpelled(pen_.out, value, *node.element->content, within);
  } catch (Error& error) {
    placeAt(error.diagnostics.front(), node);
    throw;
  }
}

Name Copier::nameOfChild(const Node& child) {
  Name name = child.detail->name;
  if (isForeign(*child.parent)) {
    const std::string_view local = child.parent->kind == NodeKind::Array ? "item" : pen_.allowedName(name.local);
    return {local, "", pen_.namespaces().unprefixed().uri};
  }
  if (!child.element->wildcard) {
    name.uri = writtenUri(*child.element);
  } else if (child.element != &anyElement()) {
    name.local = pen_.allowedName(name.local);
  }
  pen_.tags.checkEncodable(name.local);
  return name;
}

}  // namespace graft::core::xml
