// A GitOps repository in a scratch folder, and the commands that run in it.
#pragma once

#include <map>
#include <string>

#include "tests/support/judge.h"
#include "tests/support/process.h"

namespace clustermark::test {

// What kId was before its reinstall.
inline const std::string kOldId = "prod-b2c8d";

using Files = std::map<std::string, std::string>;

std::string Yaml(const json& object);
std::string ReplaceAll(std::string text, std::string_view old_text, std::string_view new_text);
std::string Indented(std::string_view text, std::size_t depth);
std::string Utf16(std::string_view ascii, bool big_endian);
// A set as the installer writes it for that id, which is in its name and providerSpec too.
json SetOf(const std::string& id, const std::string& platform = "GCP");
// An ACM Policy with that object, and a ConfigurationPolicy with that text of a list.
json PolicyWithObject(const json& object, const std::string& compliance = "musthave");
std::string PolicyWithText(std::string_view templates);
// Every form in which a repository holds the id, with no file that names the cluster.
Files EveryForm(const std::string& id);

class Repo {
 public:
  explicit Repo(const Files& files = {}) { Add("", files); }

  void Add(const std::string& folder, const Files& files) const;
  std::string Path(const std::string& name = "") const { return folder_.Path(name); }
  std::string Read(const std::string& name) const { return Slurp(Path(name)); }
  Files ReadAll() const;
  Outcome Run(const Arguments& command, std::string_view input = "") const;
  Outcome Clustermark(const Arguments& arguments, std::string_view input = "") const;
  // `file:line rule` for each finding of `check`.
  Strings Findings(const Arguments& arguments = {"."}) const;

 private:
  Scratch folder_;
};

}  // namespace clustermark::test
