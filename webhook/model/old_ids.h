// Recognises a cluster's earlier ids in any text. A reinstall keeps the cluster's name, and changes
// the five random characters after it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clustermark {

using Ids = std::set<std::string, std::less<>>;

// The installer joins at most this much of the cluster's name, a hyphen, and a random suffix.
inline constexpr std::size_t kLongestIdName = 21;
inline constexpr std::size_t kIdSuffixSize = 5;

bool HasInstallerShape(std::string_view id);
// These two are for an id of that shape: `prod` and `x7k2p`.
std::string_view NameIn(std::string_view id);
std::string_view SuffixOf(std::string_view id);

// What a script or a person is meant to fill in: `CLUSTERID`, `<id>`, `${ID}`, `changeme`.
bool IsPlaceholder(std::string_view value);

// The suffixes in the text that could end an id other than this one. Most files have none, and need
// no closer look.
Ids OtherSuffixes(std::string_view text, std::string_view id);

// An old id as a whole token in a text.
struct Mention {
  std::size_t offset = 0;
  // With hyphens, even if the text spells it with underscores, as Azure's galleries do.
  std::string id;
  // The cluster's id, in the same spelling.
  std::string replacement;
  // It is only the cluster's name with another suffix, which many an innocent word is too.
  bool is_guess = false;
};

class OldIds {
 public:
  // The id is empty for files that belong to no cluster. `live` has those of all clusters that
  // exist.
  explicit OldIds(std::string id = "", const Ids& known = {},
                  std::span<const std::string> live = {});

  void Add(const Ids& more);
  const std::string& id() const { return id_; }
  const Ids& known() const { return known_; }
  // It is, or by its name was, the id of another cluster that exists.
  bool IsAnothers(std::string_view id) const;
  // Whether a text with these suffixes can hold one that is known.
  bool MayBeAmong(const Ids& suffixes) const;

  // In order, and without overlaps.
  std::vector<Mention> Find(std::string_view text) const;
  std::string Replace(std::string_view text, bool with_guesses) const;

 private:
  std::optional<Mention> EndingAt(std::string_view text, std::size_t end, char separator) const;

  std::string id_;
  Ids known_;
  std::span<const std::string> live_;
  // The known ones again: those of the installer's shape by their suffixes, and the rest.
  std::multimap<std::string, std::string, std::less<>> by_suffix_;
  Ids of_other_shapes_;
};

}  // namespace clustermark
