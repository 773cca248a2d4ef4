// Says in users' terms why a document is malformed. None of this runs for a sound one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/xml/markup.h"
#include "values/callback.h"

namespace graft::core::xml {

// How far a document gets before a flaw.
struct Progress {
  std::vector<std::string_view> openTags;
  const char* end = nullptr;  // of the last whole markup before the flaw
};

Progress progressTo(const char* flaw, std::string_view document);

// What is wrong with the first tag that breaks the grammar or the nesting, or where the document ends too soon.
// `lineOf` is for naming the line of a start tag.
std::optional<Flaw> findMarkupFlaw(std::string_view document, Callback<std::uint32_t(const char*)> lineOf);

// For the markup that `rest` starts with, and that the document ends in.
Flaw unclosedFlaw(std::string_view rest);

// For a `<` inside a tag.
Flaw strayBracketFlaw(const char* at);

// Only white space, comments and processing instructions may follow the root.
std::optional<Flaw> findEpilogFlaw(std::string_view epilog);

}  // namespace graft::core::xml
