// What check, audit and leaks found, before it is given a format.
#pragma once

#include <map>
#include <string>
#include <vector>
#include "base/object_name.h"
#include "base/position.h"
#include "model/finding.h"
#include "model/object.h"
#include "policy/engine.h"

namespace clustermark {

struct Entry {
  Finding finding;
  Position position;
  // The offending line. Empty when there is none to show.
  std::string source_line;
  // Whole sentences.
  std::vector<std::string> notes;

  // The finding and its notes, on one line.
  std::string Message() const;
};

// An object or a cloud resource that was judged.
struct Judged {
  std::string api_version;
  std::string kind;
  std::string name_space;
  std::string name;
  // Empty for one in a live cluster.
  std::string file;
  std::vector<Entry> entries;
  // How many findings each of the config's exemptions covered, by its position.
  std::map<std::size_t, std::size_t> exempted;
  // Tells an audit's objects apart: two copies of one have the same.
  std::string identity;
  // In an audit, the name of the set that owns this Machine.
  std::string set_name;
  // False for what has findings, but was not judged whole: a patch, a template, a comment.
  bool is_checked = true;

  static Judged Of(const Object& object);
  std::string Describe() const;
  bool Has(Severity severity) const;
};

// Something that was not judged.
struct Diagnostic {
  // A file, or a kind in a live cluster. Empty when it is about the whole run.
  std::string source;
  Position position;
  std::string message;

  std::string Prefix() const { return source.empty() ? "" : Place(source, position) + ": "; }
};

// What destroy would do to one cloud resource.
struct ResourceFate {
  std::string id;
  std::string kind;
  std::string name;
  Fate fate;
  std::string reason;
  double gibibytes = 0;
  // The cluster uses it, or seems to have made it.
  bool is_the_clusters = false;
};

// An id that was judged by.
struct ClusterUsed {
  std::string id;
  // The flag, file or API server that gave it.
  std::string source;
  // In a fleet, this cluster's part of the summary.
  std::string summary;
};

struct Report {
  std::vector<Judged> judged;
  std::size_t skipped = 0;
  std::vector<Diagnostic> errors;
  // What may hold something that we judge, in a form that we cannot.
  std::vector<Diagnostic> unchecked;
  std::vector<Diagnostic> notes;

  std::vector<ClusterUsed> clusters;
  // From `leaks`, in the order of `judged`.
  std::optional<std::vector<ResourceFate>> resources;

  // Once all is judged: says by which id, and what became of each exemption.
  void NotePolicy(const Policy& policy);
  void NoteExemptions(const Policy& policy);
  void Append(Report other);
  std::size_t Checked() const;
  std::size_t Count(Severity severity) const;
  std::size_t Exempted() const;
  // The errors, what is unchecked and the notes, each with a format's word for its kind.
  template <typename Word = std::string_view>
  auto Diagnostics(const std::array<Word, 3>& words) const {
    std::vector<std::pair<Word, const Diagnostic&>> all;
    for (const auto& [word, list] :
         std::views::zip(words, std::array{&errors, &unchecked, &notes})) {
      for (const Diagnostic& diagnostic : *list) all.emplace_back(word, diagnostic);
    }
    return all;
  }
  // How many sources have an error.
  std::size_t Unreadable() const;
  // `3 checked, 1 skipped, 0 unreadable: 2 denials, 1 warning`. Other counts appear if they are not
  // zero.
  std::string Summary() const;
};

}  // namespace clustermark
