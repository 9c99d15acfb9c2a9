#include "model/old_ids.h"
#include <algorithm>
#include <cctype>
#include <optional>
#include "base/text.h"

namespace clustermark {
namespace {

constexpr auto kNone = std::string_view::npos;

bool IsAlphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

bool IsSuffix(std::string_view word) {
  // These words are far likelier than the one draw in 14 million that spells them.
  return word.size() == kIdSuffixSize &&
         word.find_first_not_of("bcdfghjklmnpqrstvwxz2456789") == kNone &&
         !IsOneOf(word, {"dhcp4", "dhcp6", "http2", "https", "mssql", "nfsv4", "pgsql", "rdbms",
                         "smtps", "xxxxx"});
}

bool StartsToken(std::string_view text, std::size_t at) {
  if (at == 0 || !IsAlphanumeric(text[at - 1])) return true;
  // What precedes may be an escape: `\n` in a string, or `%2F` in a URL.
  return (at >= 2 && text[at - 2] == '\\') || (at >= 3 && text[at - 3] == '%');
}

bool EndsToken(std::string_view text, std::size_t end) {
  return end == text.size() || (end < text.size() && !IsAlphanumeric(text[end]));
}

std::string Spell(std::string_view id, char separator) {
  std::string spelled(id);
  std::ranges::replace(spelled, '-', separator);
  return spelled;
}

// Whether the id is a token of the text that ends at `end`.
bool EndsAt(std::string_view text, std::size_t end, std::string_view id, char separator) {
  const auto same = [&](char in_text, char c) { return in_text == (c == '-' ? separator : c); };
  return !id.empty() && id.size() <= end &&
         std::ranges::equal(text.substr(end - id.size(), id.size()), id, same) &&
         StartsToken(text, end - id.size());
}

// Gives the end of each token that is a suffix, and the character before it.
template <typename Visit>
void ForEachSuffix(std::string_view text, Visit visit) {
  for (const char separator : {'-', '_'}) {
    for (auto at = text.find(separator); at != kNone; at = text.find(separator, at + 1)) {
      const std::size_t end = at + 1 + kIdSuffixSize;
      if (EndsToken(text, end) && IsSuffix(text.substr(at + 1, kIdSuffixSize)))
        visit(end, separator);
    }
  }
}

// An old id can be a part of the present one: `prod` of `prod-x7k2p`.
bool IsInsidePresentId(std::string_view text, const Mention& mention) {
  const std::string_view present = mention.replacement;
  const std::size_t part = present.find(text.substr(mention.offset, mention.id.size()));
  return part != kNone && part <= mention.offset &&
         text.substr(mention.offset - part).starts_with(present);
}

}  // namespace

bool HasInstallerShape(std::string_view id) {
  const auto is_allowed = [](unsigned char c) { return c == '-' || std::isalnum(c); };
  return id.size() >= kIdSuffixSize + 2 && NameIn(id).size() <= kLongestIdName &&
         id[NameIn(id).size()] == '-' && IsSuffix(SuffixOf(id)) && IsAlphanumeric(id.front()) &&
         std::ranges::all_of(id, is_allowed);
}

std::string_view NameIn(std::string_view id) { return id.substr(0, id.size() - kIdSuffixSize - 1); }

std::string_view SuffixOf(std::string_view id) { return id.substr(id.size() - kIdSuffixSize); }

bool IsPlaceholder(std::string_view value) {
  if (value.find_first_of("<>${}%()@") != kNone || value.starts_with('_')) return true;
  std::string letters = Lowercase(value);
  if (HasInstallerShape(letters)) return false;
  if (letters != value &&
      std::ranges::none_of(value, [](unsigned char c) { return std::islower(c); }))
    return true;
  std::erase_if(letters, [](char c) { return !IsAlphanumeric(c); });
  return std::ranges::any_of(
      std::array{"placeholder", "changeme", "replace", "patch", "overwrit", "todo", "tbd", "xxx",
                 "clusterid", "clustername", "infraid", "infraname", "infrastructure"},
      [&](std::string_view word) { return letters.contains(word); });
}

Ids OtherSuffixes(std::string_view text, std::string_view id) {
  Ids suffixes;
  ForEachSuffix(text, [&](std::size_t end, char separator) {
    if (!EndsAt(text, end, id, separator))
      suffixes.emplace(text.substr(end - kIdSuffixSize, kIdSuffixSize));
  });
  return suffixes;
}

OldIds::OldIds(std::string id, const Ids& known, std::span<const std::string> live)
    : id_(std::move(id)), live_(live) {
  Add(known);
}

void OldIds::Add(const Ids& more) {
  for (const std::string& old : more) {
    if (!known_.insert(old).second) continue;
    if (HasInstallerShape(old)) {
      by_suffix_.emplace(SuffixOf(old), old);
    } else {
      of_other_shapes_.insert(old);
    }
  }
}

bool OldIds::IsAnothers(std::string_view id) const {
  const auto shares_name = [&](std::string_view live) {
    return HasInstallerShape(id) && HasInstallerShape(live) && NameIn(live) == NameIn(id);
  };
  return id != id_ && (std::ranges::contains(live_, id) ||
                       (!shares_name(id_) && std::ranges::any_of(live_, shares_name)));
}

bool OldIds::MayBeAmong(const Ids& suffixes) const {
  return std::ranges::any_of(suffixes,
                             [&](const std::string& each) { return by_suffix_.contains(each); });
}

std::optional<Mention> OldIds::EndingAt(std::string_view text, std::size_t end,
                                        char separator) const {
  const auto ends_here = [&](std::string_view id) {
    // In a fleet, the last character rules out nearly every other cluster's id.
    return id.ends_with(text[end - 1]) && EndsAt(text, end, id, separator);
  };
  const std::string_view suffix = text.substr(end - kIdSuffixSize, kIdSuffixSize);
  std::string found;
  for (auto [old, last] = by_suffix_.equal_range(suffix); old != last; ++old) {
    if (old->second.size() > found.size() && ends_here(old->second)) found = old->second;
  }
  const bool is_guess = found.empty();
  if (is_guess) {
    if (ends_here(id_) || !HasInstallerShape(id_)) return std::nullopt;
    found.append(NameIn(id_)).append("-").append(suffix);
    if (!ends_here(found) || std::ranges::any_of(live_, ends_here)) return std::nullopt;
  }
  return Mention{end - found.size(), found, Spell(id_, separator), is_guess};
}

std::vector<Mention> OldIds::Find(std::string_view text) const {
  std::vector<Mention> all;
  ForEachSuffix(text, [&](std::size_t end, char separator) {
    if (auto mention = EndingAt(text, end, separator)) all.push_back(std::move(*mention));
  });
  for (const std::string& old : of_other_shapes_) {
    for (auto at = text.find(old); at != kNone; at = text.find(old, at + 1)) {
      if (StartsToken(text, at) && EndsToken(text, at + old.size())) all.push_back({at, old, id_});
    }
  }
  std::ranges::stable_sort(all, {}, &Mention::offset);
  std::vector<Mention> mentions;
  for (Mention& next : all) {
    const bool overlaps =
        !mentions.empty() && next.offset < mentions.back().offset + mentions.back().id.size();
    if (!overlaps && !IsInsidePresentId(text, next)) mentions.push_back(std::move(next));
  }
  return mentions;
}

std::string OldIds::Replace(std::string_view text, bool with_guesses) const {
  std::string replaced;
  std::size_t done = 0;
  for (const Mention& mention : Find(text)) {
    if (mention.is_guess ? !with_guesses : !HasInstallerShape(mention.id)) continue;
    replaced.append(text.substr(done, mention.offset - done)).append(mention.replacement);
    done = mention.offset + mention.id.size();
  }
  return replaced.append(text.substr(done));
}

}  // namespace clustermark
