// The rules for characters, references, comments and processing instructions, which pugixml does not enforce.
#pragma once

#include <optional>
#include <string_view>

#include "formats/xml/dtd.h"
#include "formats/xml/markup.h"

namespace graft::core::xml {

// Each gives the first flaw in `text`, which is followed by Buffer::kPadding readable bytes.
std::optional<Flaw> findCharacterFlaw(std::string_view text);
// `text` starts outside any markup. The `dtd`, which may be null, only explains references that are left.
std::optional<Flaw> findTextFlaw(std::string_view text, const Dtd* dtd);

// For a whole comment or processing instruction.
std::optional<Flaw> findRemarkFlaw(std::string_view remark);

}  // namespace graft::core::xml
