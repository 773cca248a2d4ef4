// The HTTP side: who may ask, and which address leads where.
#pragma once

#include <functional>
#include <string>

#include "graft/authoring.h"

namespace graft::editor {

// Serves on the loopback interface until the process ends. Port 0 is any free one. `onListening` gets the page's
// address, with the token that every request needs.
void serve(const authoring::Folder& folder, int port, const std::function<void(const std::string&)>& onListening);

}  // namespace graft::editor
