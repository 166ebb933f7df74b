vfake tape 1 of vf_fs
declare vf_fs.mkdir(char* path) -> int
vf_fs#1.mkdir(path = "saves") -> 0
vf_fs#1.mkdir(path = "saves") -> -17; errno EEXIST
declare vf_fs.open(char* path, int flags, vf_file* out) -> int
vf_fs#1.open(path = "saves/missing", flags = 1, out = out) -> -2; errno ENOENT
vf_fs#1.open(path = "saves/draft", flags = 7, out = out) -> 0, out = &vf_file#2
declare vf_file.write(void* bytes, size_t size) -> ptrdiff_t
vf_file#2.write(bytes = "level 1\n", size = 8) -> 8
declare vf_file.pwrite(void* bytes, size_t size, int64_t offset) -> ptrdiff_t
vf_file#2.pwrite(bytes = "2", size = 1, offset = 6) -> 1
declare vf_file.truncate(int64_t size) -> int
vf_file#2.truncate(size = 12) -> 0
declare vf_file.seek(int64_t offset, vf_seek_origin origin) -> int64_t
vf_file#2.seek(offset = -6, origin = 2) -> 6
declare vf_file.read(void* buffer, size_t size) -> ptrdiff_t
vf_file#2.read(buffer = out[4], size = 4) -> 4, buffer = "2\n\x00\x00"
vf_file#2.read(buffer = out[4], size = 4) -> 2, buffer = "\x00\x00"
vf_file#2.read(buffer = out[4], size = 4) -> 0
declare vf_fs.rename(char* from, char* to) -> int
vf_fs#1.rename(from = "saves/draft", to = "saves/game") -> 0
declare vf_fs.link(char* from, char* to) -> int
vf_fs#1.link(from = "saves/game", to = "backup") -> 0
declare vf_fs.symlink(char* target, char* path) -> int
vf_fs#1.symlink(target = "saves/game", path = "latest") -> 0
declare vf_fs.readlink(char* path, char* buffer, size_t size) -> int
vf_fs#1.readlink(path = "latest", buffer = out[32], size = 32) -> 10, buffer = "saves/game\x00"
declare vf_fs.chmod(char* path, unsigned mode) -> int
vf_fs#1.chmod(path = "latest", mode = 384) -> 0
declare vf_fs.stat(char* path, vf_stat* out) -> int
vf_fs#1.stat(path = "backup", out = out) -> 0, out = &{.type = VF_REGULAR_FILE, .mode = 384, .size = 12, .links = 2, .id = 11330652, .modified = 1799063877119466176}
declare vf_fs.unlink(char* path) -> int
vf_fs#1.unlink(path = "saves/game") -> 0
vf_fs#1.stat(path = "latest", out = out) -> -2; errno ENOENT
vf_fs#1.mkdir(path = "backup/inside") -> -20; errno ENOTDIR
declare vf_file.pread(void* buffer, size_t size, int64_t offset) -> ptrdiff_t
vf_file#2.pread(buffer = out[32], size = 32, offset = 0) -> 12, buffer = "level 2\n\x00\x00\x00\x00"
declare vf_file.close() -> int
vf_file#2.close() -> 0; disposes vf_file#2
end
