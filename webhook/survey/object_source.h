// Where a command gets a cluster's objects: from the cluster itself, or from a dump of it.
#pragma once

#include "kube/discovery.h"
#include "survey/report.h"

namespace clustermark {

struct Selection {
  std::string_view group;
  std::string_view kind;
  // The source fills in its resource.
  Query query;
  // A live cluster is asked for these only after all the others.
  bool comes_last = false;
};

struct SourcedObject {
  const Object& object;
  // The position of its file or its list. One thread at a time has that part and its report.
  std::size_t part;
  Report& report;
  // Adds the object to the report.
  std::function<Judged&()> record;
  // Gives a finding its place in the file, if there is one.
  std::function<Entry(Finding)> to_entry = [](Finding finding) {
    return Entry{std::move(finding)};
  };
};

struct SourceReport {
  Report report;
  // For each selection, whether the source has all of it, so that an absent object does not exist.
  std::vector<bool> covers;
};

class ObjectSource {
 public:
  using Visitor = std::function<void(const SourcedObject&)>;

  virtual ~ObjectSource() = default;
  // Visits at least the selected objects, on several threads.
  virtual Result<SourceReport> Read(std::span<const Selection> selections,
                                    const Visitor& visit) = 0;
};

class LiveSource final : public ObjectSource {
 public:
  explicit LiveSource(KubeApi& client, std::stop_token stop = {})
      : client_(client), stop_(std::move(stop)) {}

  Result<SourceReport> Read(std::span<const Selection> selections, const Visitor& visit) override;
  // The selected groups, as the last Read found them.
  const Discovery& discovery() const { return discovery_; }

 private:
  KubeApi& client_;
  std::stop_token stop_;
  Discovery discovery_;
};

std::vector<Diagnostic> AsErrors(std::span<const ListFailure> failures);

}  // namespace clustermark
