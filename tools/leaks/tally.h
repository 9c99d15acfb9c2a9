// Counts resources by kind, with the storage that they hold.
#pragma once

#include "survey/report.h"

namespace clustermark {

// It borrows the kinds' names from the resources.
class Tally {
 public:
  void Add(const ResourceFate& resource) {
    ++count_;
    ++kinds_[resource.kind];
    gibibytes_ += resource.gibibytes;
  }

  std::size_t count() const { return count_; }
  double gibibytes() const { return gibibytes_; }
  const std::map<std::string_view, std::size_t>& kinds() const { return kinds_; }

  // `4 Volumes, 3 Instances`.
  std::string Kinds() const;
  // `7, holding 120 GiB: 4 Volumes, 3 Instances`.
  std::string ToString() const;

 private:
  std::size_t count_ = 0;
  double gibibytes_ = 0;
  std::map<std::string_view, std::size_t> kinds_;
};

Tally TallyOf(std::span<const ResourceFate> resources);

}  // namespace clustermark
