#pragma once

#include <cstdint>
#include <string_view>

namespace graft::core {

// Lines end in LF, CRLF or CR. The text must not end inside a CRLF.
std::uint32_t countLineEnds(std::string_view text);

}  // namespace graft::core
