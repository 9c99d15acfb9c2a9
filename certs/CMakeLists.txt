clustermark_library(certs
  SOURCES issue.cc pem.cc tls_context.cc
  USES model OpenSSL::SSL)
