.PHONY: installed-for-bench
installed-for-bench: all
	+@$(MAKE) -s install PREFIX='$(abspath $(BUILD))/tests/bench/building/installed' >/dev/null

$(BUILD)/tests/bench/building/run: | installed-for-bench small-firmware-libraries
