# `cmake --install` installs the program. Its `bundle` component adds the libraries that it needs,
# for the archive that deploy/package makes.
include(GNUInstallDirs)
install(TARGETS clustermark RUNTIME_DEPENDENCY_SET libraries COMPONENT program)
install(CODE "file(CREATE_LINK clustermark
  \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}/kubectl-clustermark\" SYMBOLIC)"
  COMPONENT program)
install(DIRECTORY deploy/chart DESTINATION ${CMAKE_INSTALL_DATADIR}/clustermark)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
set_target_properties(clustermark PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(RUNTIME_DEPENDENCY_SET libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so"
  DESTINATION lib COMPONENT bundle EXCLUDE_FROM_ALL)
install(CODE "file(RPATH_SET FILE \"\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}/clustermark\"
  NEW_RPATH \"\$ORIGIN/../lib\")" COMPONENT bundle EXCLUDE_FROM_ALL)
