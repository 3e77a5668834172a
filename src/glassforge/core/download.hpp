#pragma once

#include <optional>
#include <string_view>

#include "glassforge/core/context.hpp"
#include "glassforge/core/files.hpp"

namespace glassforge {

/// A public file that we may not redistribute, pinned to a GitHub commit.
struct RemoteFile {
  std::string_view name;        ///< Its place in the cache, such as "alloys/xiong/EM.csv".
  std::string_view repository;  ///< "owner/name".
  std::string_view commit;
  std::string_view path;  ///< Within the repository.
  std::string_view sha256;
  std::string_view credit;
};

/// $GLASSFORGE_CACHE, or glassforge in $XDG_CACHE_HOME or ~/.cache.
Path cache_folder();

/// The file in the cache, if it is there with the right checksum.
std::optional<Path> find_cached(const RemoteFile& file);

/// The file in the cache, downloaded first if need be. $GLASSFORGE_MIRROR replaces GitHub's
/// address. A cut or corrupt transfer leaves the cache as it was.
Path download(const RemoteFile& file, Monitor& monitor);

/// As download(), from a file of the same name and checksum anywhere under a local folder.
Path copy_to_cache(const RemoteFile& file, const Path& folder);

}  // namespace glassforge
