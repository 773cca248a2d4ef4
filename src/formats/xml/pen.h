// The small pieces of XML that both the writer and its copier put out, and the namespaces that they have declared.
#pragma once

#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/xml/escaping.h"
#include "formats/xml/namespaces.h"
#include "formats/xml/tags.h"
#include "structures/node.h"

namespace graft::core::xml {

class Pen {
 public:
  // The declarations and the kept text at some point.
  struct Scope {
    std::uint32_t bindings = 0;
    std::uint32_t kept = 0;
  };

  Pen(Buffer& out, const Tags& tags) : out(out), tags(tags) {}

  void newLine(std::size_t depth) {
    constexpr std::size_t kAlways = 32;  // written in any case, into the padding if need be, to save a call
    const std::size_t width = 2 * depth;
    char* const to = out.room(1 + width);
    *to = '\n';
    std::memset(to + 1, ' ', kAlways);
    if (width > kAlways) std::memset(to + 1, ' ', width);
    out.commit(to + 1 + width);
  }

  void name(const Name& name) {
    if (!name.prefix.empty()) {
      out.append(name.prefix);
      out.append(':');
    }
    out.append(name.local);
  }

  // The following are for use inside a start tag. The text of a declaration must last until its scope is left.

  // Writes nothing if the prefix already stands for the namespace.
  void declare(std::string_view prefix, std::string_view uri, Space space = kUnknownSpace);
  // Writes ` name="`, and before it a declaration if one is needed.
  void beginAttribute(Name name);
  // Throws a data Error if the attribute that has just been begun is in the tag already.
  void refuseRepeatedAttribute() const;
  // Writes xsi:nil, unless the tag has it.
  void nil();

  // A prefix that stands for `uri` or for nothing yet: `wanted` if it can be.
  std::string_view freePrefix(std::string_view wanted, std::string_view uri);
  // A name from data as one that XML allows.
  std::string_view allowedName(std::string_view local);
  std::string_view keep(std::string text);

  const Namespaces& namespaces() const { return namespaces_; }
  Scope scope() const { return {static_cast<std::uint32_t>(namespaces_.bindings().size()), keptCount_}; }
  void leave(Scope scope) {
    namespaces_.keep(scope.bindings);
    keptCount_ = scope.kept;
  }

  Buffer& out;
  const Tags& tags;

 private:
  // The name of the attribute that has just been begun, if it is in the tag already.
  std::string_view repeatedAttribute() const;

  Namespaces namespaces_;
  std::vector<std::unique_ptr<std::string>> kept_;
  std::uint32_t keptCount_ = 0;
};

}  // namespace graft::core::xml
