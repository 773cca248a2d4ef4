// The formatter's first step: a definition as lines, each with its indentation and standard spaces.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "syntax/lexer.h"

namespace graft::core {

enum class DefinitionKind { Structure, Map, Job };

// A line with neither tokens nor a comment is blank.
struct Line {
  std::vector<const Token*> tokens;
  std::vector<bool> spaces;  // whether one stands before each token
  std::string_view comment;
  std::size_t depth = 0;   // the blocks around it
  std::size_t indent = 0;  // in spaces
  bool continues = false;  // the statement of the line before
  bool opensBlock = false;

  bool blank() const { return tokens.empty() && comment.empty(); }
};

// Keeps the author's line breaks, except that the braces of a block of several lines end and start a line. Throws a
// definition Error if brackets do not match.
std::vector<Line> layOut(const std::vector<Token>& tokens, DefinitionKind kind);

// How many tokens the path that starts at `tokens[first]` has; 0 if there is none.
std::size_t pathLength(const std::vector<const Token*>& tokens, std::size_t first);

}  // namespace graft::core
