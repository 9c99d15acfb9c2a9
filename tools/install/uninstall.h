// Removes clustermark in an order that never leaves anything waiting for it. It needs no running
// server, and each step can be repeated.
#pragma once

#include <functional>
#include "base/printout.h"
#include "install/installation.h"

namespace clustermark {

// Empty when nothing is left to remove.
Printout DescribeUninstall(const InstalledObjects& installation);

// `say` hears of each finished step. Gives what could not be searched for our finalizer.
Result<std::vector<ListFailure>> Uninstall(KubeApi& client, const InstalledObjects& installation,
                                           const std::function<void(std::string_view)>& say);

}  // namespace clustermark
