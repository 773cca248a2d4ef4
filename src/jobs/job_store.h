// The files of one step, or of many turns of a loop, which are committed together and noted in the journal.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "api/file_store.h"
#include "jobs/journal.h"

namespace graft::core {

class JobStore : public FileStore {
 public:
  // `unread` has the absolute paths of the files that this run of the job wrote and has not read since. To replace one
  // would lose its data, and is refused.
  JobStore(Journal& journal, std::set<std::string>& unread) : journal_(journal), unread_(unread) {}

  Sink& create(const std::string& path) override;
  Sink& createInSeries(const std::string& path) override;
  Sink& append(const std::string& path, std::shared_ptr<const WritePlan> plan) override;
  void commit();

  // By the path of each file that is appended to: the keys of the inputs whose rows it gets. What is appended to any
  // other goes nowhere.
  std::map<std::string, std::vector<std::string>> keys;
  bool appendsOnly = false;  // whole files go nowhere too

 private:
  class Nowhere : public Sink {
    void write(std::string_view /*bytes*/) override {}
  };

  void claim(const std::string& path);

  Journal& journal_;
  std::set<std::string>& unread_;
  std::vector<std::string> replaced_;
  Nowhere nowhere_;
  OutputFiles files_;
};

}  // namespace graft::core
