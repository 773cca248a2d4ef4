// What XML allows as a name, and how other names are spelled in XML.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "structures/structure.h"

namespace graft::core::xml {

constexpr std::string_view kXmlUri = "http://www.w3.org/XML/1998/namespace";
constexpr std::string_view kXmlnsUri = "http://www.w3.org/2000/xmlns/";
constexpr std::string_view kXsiUri = "http://www.w3.org/2001/XMLSchema-instance";

// The end of the longest name, by the fifth edition of XML 1.0, that starts at `begin`. It may have colons.
const char* endOfName(const char* begin, const char* end);
// A name without a colon.
bool isLocalName(std::string_view text);

// For names that come from data: each character that may not stand there becomes `_xHHHH_`, as in SQL/XML. No two
// names give the same result, and unescapeName gives the name back.
std::string escapeName(std::string_view name);
std::string unescapeName(std::string_view name);
bool needsEscaping(std::string_view name);

// The namespace that the element is written in; "" for none.
std::string_view writtenUri(const Element& element);
// The element's name as its structure has it, less a prefix that stands for a namespace.
std::string ownName(const Element& element);
// The local names that these siblings have in XML, in the same order: `First Name` is `First_Name`, unless a sibling
// has or would get that name, and then it is escaped.
std::vector<std::string> xmlNames(const std::vector<const Element*>& siblings);

}  // namespace graft::core::xml
