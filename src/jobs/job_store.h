// The files of one step, or of many turns of a loop, which are committed together and noted in the journal.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "api/file_store.h"
#include "io/spare_copies.h"
#include "jobs/journal.h"

namespace graft::core {

// What one run of a job knows of its files, by absolute path.
struct JobFiles {
  std::set<std::string> read;
  std::set<std::string> unread;  // written, and not read since: to replace one would lose its data, and is refused
  SpareCopies spares;
};

class JobStore : public FileStore {
 public:
  JobStore(Journal& journal, JobFiles& known) : journal_(journal), known_(known) {}

  Sink& create(const std::string& path) override;
  Sink& createInSeries(const std::string& path) override;
  Sink& append(const std::string& path, std::shared_ptr<const WritePlan> plan) override;
  void commit();

  // By the path of each file that is appended to: the keys of the inputs whose rows it gets. What is appended to any
  // other goes nowhere.
  std::map<std::string, std::vector<std::string>> keys;
  bool appendsOnly = false;  // whole files go nowhere too
  bool committed = false;    // the files have changed, even if commit then failed to note that

 private:
  void claim(const std::string& path);

  Journal& journal_;
  JobFiles& known_;
  std::vector<std::string> appended_;
  std::vector<std::string> replaced_;
  NullSink nowhere_;
  OutputFiles files_;
};

}  // namespace graft::core
