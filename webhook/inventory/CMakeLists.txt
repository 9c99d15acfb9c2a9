clustermark_library(inventory
  SOURCES aws.cc gcp.cc guide.cc inventory.cc leaks.cc matching.cc ownership.cc script.cc sorting.cc
    usage.cc
  USES audit check kube policy report)
