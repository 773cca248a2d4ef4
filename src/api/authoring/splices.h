// Changes to a definition's text that leave every other line as it is.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "diagnostics/source_text.h"

namespace graft::authoring {

// Puts `text` in place of bytes [begin, end).
struct Splice {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};

// Statements, with no line ends, indented as if they stood at the margin.
using Lines = std::vector<std::string>;

// The splices do not overlap. Of two at one place, the earlier in the list comes first.
std::string spliced(std::string text, std::vector<Splice> splices);

inline Splice replacing(core::Span span, std::string text) { return {span.begin, span.end, std::move(text)}; }
inline Splice inserting(std::size_t at, std::string text) { return {at, at, std::move(text)}; }

// `heading { body }` on several lines.
Lines blockOf(const std::string& heading, const Lines& body);

// These lay the lines out as the statement's neighbours are: on lines of their own, or parted by `;`.
Splice removingStatement(core::Span statement);
Splice replacingStatement(core::Span statement, const Lines& lines);
Splice addingAfter(core::Span statement, const Lines& lines);
Splice addingBefore(core::Span statement, const Lines& lines);
Splice addingToBlock(core::Span braces, const Lines& lines);
Splice addingToFile(const core::SourceText& source, const Lines& lines, bool parted);

// The byte that a place in that text stands for.
std::size_t offsetOf(const std::string& text, const Place& place);

}  // namespace graft::authoring
