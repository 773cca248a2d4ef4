// Structures from text, and made-up documents.
#pragma once

#include <initializer_list>
#include <memory>
#include <random>
#include <string>
#include <string_view>

#include "structures/library.h"

namespace graft::core::xml {

inline std::shared_ptr<const Structure> structureOf(const std::string& text) {
  Library library([&](const std::string&) { return text; });
  Mistakes mistakes;
  auto structure = library.structure(library.source("test.structure"), mistakes);
  mistakes.raise();
  return structure;
}

// Well-formed documents that are full of what could fool a scan, and small changes to them.
class Generator {
 public:
  explicit Generator(unsigned seed) : dice_(seed) {}

  std::string document(bool withDtd) {
    withDtd_ = withDtd;
    std::string text(pick({"", "<?xml version=\"1.0\"?>", "<?xml version='1.0' encoding='UTF-8' ?>\r\n"}));
    text += pick({"", "<!-- <r> -->\n", "<?before </r>?>"});
    if (withDtd) {
      text +=
          "<!DOCTYPE r [\n<!ENTITY plain 'two\nlines \"]'> <!ENTITY none ''> <!ENTITY outer '(&plain;&#38;#38;)'>"
          "<!-- ]> --><!ENTITY tree '<a\nk=\"&outer;\">x<![CDATA[<\n]]></a\n>&none;'>\n"
          "<!ATTLIST a k NMTOKENS #IMPLIED d CDATA 'x &amp; &plain;'><!ATTLIST p:b q:k CDATA #FIXED '1'>]>";
    }
    text += "<r xmlns:p='urn:p' xmlns:q=\"urn:q\">" + content(0) + "</r>";
    return text.append(pick({"", "\n", "<!--end--> <?after?>\n"}));
  }

  std::string mutated(std::string text) {
    for (std::size_t changes = 1 + below(2); changes > 0 && !text.empty(); --changes) {
      const std::size_t at = below(text.size());
      const std::string_view piece = pick({"<",        ">",   "/",    "&",    ";",      "\"",          "'",
                                           "=",        ":",   " ",    "-",    "--",     "!",           "?",
                                           "]]>",      "#",   "a",    "1",    "\x01",   "\xC3",        "\xEF\xBF\xBF",
                                           "\xC3\x97", "<a>", "</a>", "<a/>", " k='1'", " xmlns:p=''", "z:",
                                           "&#0;",     "\r"});
      const std::size_t kind = below(10);
      text.replace(at, kind == 0 ? text.size() : kind < 6 ? below(3) : 0, kind < 3 ? "" : piece);
    }
    return text;
  }

  std::size_t below(std::size_t bound) { return dice_() % bound; }
  std::string_view pick(std::initializer_list<std::string_view> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::string value() {
    std::string text;
    for (std::size_t count = below(4); count > 0; --count) {
      text += pick({"v", " ", "  ", "/>", ">", "]]>", "\t", "\n", "\r\n", "&#32;", "&lt;", "&quot;", "é"});
      // Where a DTD declares tokens, Xerces takes this for a space, and the standard does not.
      if (!withDtd_ && below(8) == 0) text += "&#10;";
      if (withDtd_ && below(4) == 0) text += pick({"&plain;", "&outer;", "&none;"});
    }
    return below(2) == 0 ? "'\"" + text + '\'' : '"' + text + '"';
  }

  std::string element(int depth) {
    const std::string name(pick({"a", "a", "b", "p:b", "q:a", "é", "p:é-1", "a.name_of_more_than_sixteen_bytes"}));
    std::string text = '<' + name;
    for (const char* attribute : {"k", "d", "p:k", "xml:lang"}) {
      if (below(4) == 0) text.append(pick({" ", "\n"})).append(attribute).append(pick({"=", " = "})) += value();
    }
    if (below(5) == 0) text += pick({" xmlns='urn:p'", " xmlns=''", " xmlns:p='urn:other'", " xmlns='urn:&#112;'"});
    text += pick({"", "", " "});
    if (below(4) == 0) return text + "/>";
    return text + '>' + content(depth + 1) + "</" + name + std::string(pick({">", ">", "\n>"}));
  }

  std::string content(int depth) {
    std::string text;
    for (std::size_t count = below(depth == 0 ? 12 : 5); count > 0; --count) {
      if (depth < 4 && below(2) == 0) {
        text += element(depth);
      } else if (withDtd_ && below(4) == 0) {
        text += pick({"&plain;", "&outer;", "&tree;", "&none;"});
      } else {
        text += pick({"text", " ", "\n  ", "\r\n", "\r", "a/>b", "] ", "&amp;", "&#x20AC;", "&#13;", "€", "😀", "ﬁ",
                      "!?", "<!-- </a><a> & -->", "<![CDATA[</a>\r\n&]]]>", "<![CDATA[]]>", "<?pi <a/> ?>",
                      "a stretch of text that is long enough to cross from one block of the scan into the next"});
      }
    }
    return text;
  }

  std::mt19937 dice_;
  bool withDtd_ = false;
};

}  // namespace graft::core::xml
