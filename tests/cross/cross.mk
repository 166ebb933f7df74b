# The project's tests on other platforms. Each target builds in a folder of its own.
#
# make test-posix      Linux, with its extras turned off
# make test-aarch64    AArch64 Linux, under qemu-user
# make test-windows    Windows, under Wine
# make link-bsd        compiles and links for macOS and FreeBSD, with ZIG; nothing is run

.PHONY: test-posix test-aarch64 test-windows windows-libraries link-bsd link-examples

test-posix:
	$(MAKE) test CPPFLAGS='$(CPPFLAGS) -DVF_POSIX_ONLY' BUILD=$(BUILD)/posix

test-aarch64:
	$(MAKE) test CC='$(CURDIR)/tests/cross/aarch64-clang' CPPFLAGS='$(CPPFLAGS) -DTEST_UNDER_QEMU' \
		BUILD=$(BUILD)/aarch64

WINDOWS_MAKE = $(MAKE) CC=x86_64-w64-mingw32-gcc AR=x86_64-w64-mingw32-ar BUILD=$(BUILD)/windows

windows-libraries:
	+$(WINDOWS_MAKE) all

test-windows:
	+WINEDEBUG=-all WINEPREFIX='$(abspath $(BUILD))/windows/wine' $(WINDOWS_MAKE) test-under-wine

ZIG ?= zig
link-bsd: link-for-aarch64-macos link-for-x86_64-freebsd
link-for-%:
	$(MAKE) all link-examples CC='$(ZIG) cc -target $*' AR='$(ZIG) ar' BUILD=$(BUILD)/$*

link-examples: $(EXAMPLES)

ifeq ($(PLATFORM),windows)
include tests/cross/windows.mk
endif
