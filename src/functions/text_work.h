// What functions on text share: a search, and room for their results.
#pragma once

#include <cstddef>
#include <string_view>

#include "values/buffer.h"
#include "values/characters.h"

namespace graft::core {

// As string_view::find, but in linear time whatever the texts.
std::size_t findText(std::string_view text, std::string_view part, std::size_t from = 0);

// This thread's buffer for building a result, emptied. Copy the result to the arena before evaluating anything else.
Buffer& scratchBuffer();
// Throws a data Error if a text of this size is past the limit for one value.
void checkTextSize(std::size_t bytes);

}  // namespace graft::core
