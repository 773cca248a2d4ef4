// Reads the start tags of a tree that pugixml has parsed, with the rules for names, attributes and namespaces that it
// lacks. A breach throws a Flaw.
#pragma once

#include <pugixml.hpp>
#include <string_view>
#include <vector>

#include "formats/xml/markup.h"
#include "formats/xml/namespaces.h"
#include "formats/xml/vocabulary.h"
#include "structures/node.h"
#include "values/lanes.h"

namespace graft::core::xml {

// pugixml's own test is a call into its library.
template <class Handle>
bool exists(Handle handle) {
  return std::bit_cast<const void*>(handle) != nullptr;
}

struct ResolvedName : Name {
  Space space = kNoSpace;
};

struct Attribute {
  ResolvedName name;
  std::string_view source;  // from the name to the closing quote
  std::string_view value;
};

struct StartTag {
  pugi::xml_node node;
  ResolvedName name;
  const char* begin = nullptr;
  const char* end = nullptr;
  std::size_t outerBindings = 0;  // those after them are the tag's own
  bool empty = false;             // <tag/>
};

class StartTagReader {
 public:
  explicit StartTagReader(const Vocabulary& vocabulary) : vocabulary_(vocabulary) {}

  // pugixml has parsed `copy` in place. All pointers given out are into `source`, its padded original, or the arena.
  void start(std::string_view source, const char* copy, Arena& arena);

  // Where the node's start tag begins; null if it is text.
  const char* beginOf(pugi::xml_node node) const {
    const char* const name = node.name();
    return *name == '\0' ? nullptr : original(name) - 1;
  }

  // Reads the tag at `begin`. Its declarations are in force until `leave`.
  void enter(pugi::xml_node node, const char* begin, StartTag& tag) {
    tag.node = node;
    tag.begin = begin;
    tag.outerBindings = namespaces_.bindings().size();
    const char* at = readName(begin + 1, tag.name);
    attributes_.clear();
    if (*at != '>' && *at != '/') at = readAttributes(node, at);
    tag.empty = *at == '/';
    tag.end = at + (tag.empty ? 2 : 1);
    resolve(tag.name);
  }
  void leave(const StartTag& tag) { namespaces_.keep(tag.outerBindings); }

  // Those of the latest tag, without its namespace declarations.
  const std::vector<Attribute>& attributes() const { return attributes_; }
  const Namespaces& namespaces() const { return namespaces_; }

 private:
  // The first colon, byte beyond ASCII, or byte after the name. pugixml has checked the ASCII of names.
  static const char* skipPlainName(const char* at) {
    return findKnown(at, [](Lanes lanes) { return (lanes <= ' ') | anyOf<':', '>', '/', '='>(lanes); });
  }
  static bool endsName(char byte) { return byte != ':' && static_cast<signed char>(byte) >= 0; }

  const char* readName(const char* begin, Name& name) const {
    const char* local = begin;
    const char* end = skipPlainName(begin);
    if (*end == ':' && end > begin && end[1] >= 'A') {
      local = end + 1;
      end = skipPlainName(local);
    }
    if (!endsName(*end)) return readUnusualName(begin, name);
    name.prefix = textBetween(begin, local == begin ? begin : local - 1);
    name.local = textBetween(local, end);
    return end;
  }

  void resolve(ResolvedName& name) const {
    const Namespaces::Binding* binding = namespaces_.find(name.prefix);
    if (binding == nullptr) failUndeclared(name.prefix);
    name.uri = binding->uri;
    name.space = binding->space;
  }

  const char* original(const char* inCopy) const { return source_.data() + (inCopy - copy_); }
  const char* readUnusualName(const char* begin, Name& name) const;
  const char* readAttributes(pugi::xml_node node, const char* at);
  const char* readValue(const char* quote, std::string_view& value);
  void declare(const Attribute& attribute, std::size_t outerBindings);
  void checkDistinct();
  [[noreturn]] static void failUndeclared(std::string_view prefix);

  const Vocabulary& vocabulary_;
  std::string_view source_;
  const char* copy_ = nullptr;
  Arena* arena_ = nullptr;
  Namespaces namespaces_;
  std::vector<Attribute> attributes_;
  std::vector<const Attribute*> sorted_;
};

}  // namespace graft::core::xml
