// The files that one run writes. They appear together and whole at commit, or not at all.
//
// Until then they have no names and no folder is made for them, so a process that is killed leaves nothing, and a
// program needs no handler for SIGINT or SIGTERM. It should ignore SIGPIPE and SIGXFSZ, to get errors in their place,
// and hold signals (io/signals.h) in any other thread that runs during a commit.
#pragma once

#include <memory>
#include <string>

#include "io/output_stages.h"
#include "io/streams.h"

namespace graft::core {

class SpareCopies;

// One thread at a time uses the set, and one at a time each of its sinks. The sinks belong to the set, which buffers
// and finishes them. A path that ends in `.gz` is compressed. A link is followed, and a replaced file keeps its
// permissions. A device, a FIFO or /dev/stdout is written to as the run goes. An output may also be an input.
class OutputFiles {
 public:
  OutputFiles();
  // Without a commit, nothing has changed.
  ~OutputFiles();

  // These throw at once if the path cannot be written (Fault::File) or is in the set already (Fault::Definition).
  Sink& create(const std::string& path);
  // `encoder` is called in commit, under a lock that other runs' appends wait for. What it throws fails the commit.
  Sink& append(const std::string& path, AppendEncoder encoder);

  // One of any number of files that are written one after the other: the sink is good until the next call. They hold
  // no descriptors and are synced together. A path that is in the set already is a data Error with no place.
  Sink& createInSeries(const std::string& path);

  // Syncs the files and gives them their names. If it throws, every old file is as it was. It may be called once.
  // A caller that appends to one file again and again gives each commit the same `spares`.
  void commit(SpareCopies* spares = nullptr);

 private:
  struct State;
  State& state();

  std::unique_ptr<State> state_;
};

}  // namespace graft::core
