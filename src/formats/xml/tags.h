// The tags of an output structure, spelled once.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/xml/namespaces.h"
#include "formats/xml/options.h"
#include "structures/structure.h"

namespace graft::core::xml {

struct Tag {
  std::string start;  // `<name`, or ` name="` for an attribute
  std::string end;    // `</name>`
  std::string prefix;
  std::string local;
  std::string_view uri;
  Space space = kNoSpace;
  bool mixed = false;                          // indenting its children would change its value
  const std::vector<Tag>* children = nullptr;  // by Element::index
};

class Tags {
 public:
  struct Declaration {
    std::string prefix;
    std::string_view uri;
    Space space;
  };

  Tags(const Element& root, const Options& options);

  const Tag& root() const { return root_; }
  // What the root declares, so that no other element need.
  const std::vector<Declaration>& declarations() const { return declarations_; }
  const std::string& xmlDeclaration() const { return xmlDeclaration_; }
  bool indent() const { return indent_; }
  // Empty for UTF-8.
  const std::string& encoding() const { return encoding_; }

  // The namespace that is written for one that is only read; else `uri`.
  std::string_view writtenFor(std::string_view uri) const;
  // A name cannot hold references, so this throws a data Error if the encoding lacks one of its characters.
  void checkEncodable(std::string_view name) const;

 private:
  Tag prepare(const Element& element, std::string local);
  std::string prefixFor(const Element& element, std::string_view uri, Space space);

  bool indent_;
  std::string encoding_;
  std::string xmlDeclaration_;
  Tag root_;
  std::vector<Declaration> declarations_;
  std::unordered_map<const Content*, std::vector<Tag>> children_;
  std::deque<const Content*> unprepared_;
  std::map<std::string_view, Space> spaces_;
  std::map<std::string_view, std::string_view> written_;
};

}  // namespace graft::core::xml
