clustermark_library(http
  SOURCES client.cc connection.cc conversation.cc listener.cc url.cc
  USES certs model
  PRIVATE httplib::httplib system)
