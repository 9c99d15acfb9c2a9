// Recognises a cluster's earlier ids in any text. A reinstall keeps the cluster's name, and changes
// the five random characters after it.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clustermark {

using Ids = std::set<std::string, std::less<>>;

// A name of up to 21 characters, a hyphen, and five of the installer's random characters.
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

struct OldIds {
  // Empty for files that belong to no cluster.
  std::string id;
  Ids known;
  // Of all clusters that exist. None of them is guessed to be old.
  std::span<const std::string> live;

  // In order, and without overlaps.
  std::vector<Mention> Find(std::string_view text) const;
  std::string Replace(std::string_view text, bool with_guesses) const;
};

}  // namespace clustermark
