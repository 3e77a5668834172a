#include "glassforge/core/files.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "glassforge/core/file_claim.hpp"
#include "support/files.hpp"

namespace glassforge {
namespace {

std::vector<std::string> lines_of_file(const Path& path) {
  LineReader reader(path);
  std::vector<std::string> lines;
  while (const auto line = reader.next()) lines.emplace_back(*line);
  return lines;
}

TEST(Files, LinesLoseTheirEndingsAndTheByteOrderMark) {
  const test::Scratch scratch;
  EXPECT_THAT(lines_of_file(scratch.write("a.txt", "\xEF\xBB\xBFone\r\n\ntwo")),
              testing::ElementsAre("one", "", "two"));
}

RC_GTEST_PROP(Files, LinesSurviveChunkBoundaries, (bool gzipped)) {
  std::vector<std::string> lines;
  std::string text;
  for (const int length : *rc::gen::container<std::vector<int>>(4, rc::gen::inRange(0, 200000))) {
    text += lines.emplace_back(length, static_cast<char>('a' + lines.size())) + '\n';
  }
  const test::Scratch scratch;
  RC_ASSERT(lines_of_file(scratch.write(gzipped ? "a.gz" : "a", text)) == lines);
}

TEST(Files, AnUncommittedFileLeavesTheOldOneAndNoDraft) {
  const test::Scratch scratch;
  const Path path = scratch.write("a.txt", "old");
  OutputFile(path).write("new");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST(Files, BadFilesAreRefusedWithTheirCause) {
  const test::Scratch scratch;
  EXPECT_REFUSED(read_file(scratch.path() / "absent"), "No such file");
  EXPECT_REFUSED(read_file(scratch.path()), "is a folder");
  EXPECT_REFUSED(read_file(scratch.write("large.gz", std::string(3 << 20, 'a')), 1 << 20), "limit");
  EXPECT_REFUSED(LineReader(scratch.write("wide", std::string("a\0b\0", 4))), "UTF-8");
  EXPECT_REFUSED(FileClaim(scratch.write("kept", ""), false), "--overwrite");
  std::filesystem::resize_file(scratch.path() / "large.gz", 100);
  EXPECT_REFUSED(read_file(scratch.path() / "large.gz"), "cut short");
}

TEST(Files, AFolderServesOneRunAtATime) {
  const test::Scratch scratch;
  {
    const FolderLock first(scratch.path());
    EXPECT_TRUE(FolderLock::is_held(scratch.path()));
    EXPECT_REFUSED(FolderLock(scratch.path()), "another run");
  }
  EXPECT_FALSE(FolderLock::is_held(scratch.path()));
}

TEST(Files, TakingAFolderSparesAFileThatIsBeingWritten) {
  const test::Scratch scratch;
  OutputFile file(scratch.path() / "a.csv");
  file.write("result");
  const FolderLock lock(scratch.path());
  file.commit();
  EXPECT_EQ(read_file(scratch.path() / "a.csv"), "result");
}

TEST(Files, ANameServesOneRunAtATime) {
  const test::Scratch scratch;
  const Path path = scratch.path() / "a.model";
  {
    const FileClaim first(path, false);
    EXPECT_REFUSED(FileClaim(path, true), "another run");
    write_file(path, "result");
  }
  EXPECT_REFUSED(FileClaim(path, false), "--overwrite");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

// FIPS 180-2, appendix B.1.
TEST(Files, ChecksumIsSha256) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace
}  // namespace glassforge
