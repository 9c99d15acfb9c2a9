#include "check/replay.h"
#include <algorithm>
#include <future>
#include <iterator>
#include "recording/fixture.h"
#include "scan/scanner.h"
#include "system/files.h"

namespace clustermark {
namespace {

// One file's outcome, with the new text of the fixture in it.
struct FileOutcome {
  std::vector<Replayed> reviews;
  std::size_t documents = 0;
  std::string updated;
};

Result<> ReplayFixture(const ScannedDocument& scanned, const ReplayOptions& options,
                       FileOutcome& outcome) {
  auto fixture = DecodeFixture(scanned.document.root(), options.now);
  if (!fixture) return Propagate(fixture);
  const auto review = DecodeReview(fixture->review);
  if (!review) return Fail("review: {}", review.error());
  if (options.cluster) fixture->policy.cluster = *options.cluster;
  if (options.config) fixture->policy.config = *options.config;
  const Response response = Respond(fixture->phase, *review, fixture->policy);
  outcome.reviews.push_back(
      {scanned.file, Differences(fixture->expected, response), {}, {}, response.exempted});
  if (options.update && !outcome.reviews.back().differences.empty()) {
    outcome.updated = EncodeFixture(fixture->phase, fixture->policy, fixture->review, response);
  }
  return {};
}

Result<> AnswerReview(const ScannedDocument& scanned, const Policy& policy, FileOutcome& outcome) {
  return DecodeReview(scanned.document.root()).transform([&](const Review& review) {
    const Response response = RespondInFull(review, policy);
    outcome.reviews.push_back(
        {scanned.file, {}, EncodeResponse(review, response), response.denial, response.exempted});
  });
}

Result<> Update(const Source& source, const FileOutcome& outcome) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path target = fs::canonical(source.path, error);
  if (error || !fs::is_regular_file(target) || outcome.documents != 1) {
    return Fail("only a file that holds one fixture can be updated");
  }
  return WriteFile(target, outcome.updated, fs::status(target).permissions());
}

}  // namespace

Replay ReplayFiles(std::span<const Source> sources, const ReplayOptions& options) {
  const std::shared_future<Result<Cluster>> cluster = std::async(std::launch::deferred, [&] {
    return options.cluster ? Result<Cluster>(*options.cluster) : options.find_cluster();
  });
  std::vector<FileOutcome> outcomes(sources.size());
  const auto visit = [&](const ScannedDocument& scanned) {
    FileOutcome& outcome = outcomes[scanned.source_index];
    ++outcome.documents;
    const Json root = scanned.document.root();
    Result<> done;
    if (IsFixture(root)) {
      done = ReplayFixture(scanned, options, outcome);
    } else if (root["kind"].Text() == "AdmissionReview") {
      done = cluster.get().and_then([&](const Cluster& found) {
        return AnswerReview(scanned, {found, options.config.value_or(Config()), options.now},
                            outcome);
      });
    } else if (sources[scanned.source_index].discovered) {
      ++scanned.report.skipped;
    } else {
      done = Fail(
          "this is neither a recorded fixture nor an AdmissionReview; for a manifest, use "
          "clustermark check");
    }
    if (!done) scanned.AddError({}, done.error());
  };
  // A fixture that was cut short may have lost any word, so no broken file is merely skipped.
  Replay replay{.report = ScanFiles(sources, {.are_exports = true}, visit)};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    std::ranges::move(outcomes[i].reviews, std::back_inserter(replay.reviews));
    const bool is_broken =
        !outcomes[i].updated.empty() &&
        std::ranges::contains(replay.report.errors, sources[i].Name(), &Diagnostic::source);
    if (outcomes[i].updated.empty() || is_broken) continue;
    if (const auto saved = Update(sources[i], outcomes[i]); !saved) {
      replay.report.errors.push_back({sources[i].Name(), {}, saved.error()});
    }
  }
  return replay;
}

}  // namespace clustermark
