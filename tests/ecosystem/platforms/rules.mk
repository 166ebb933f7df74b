.PHONY: bare-metal-libraries
bare-metal-libraries:
	$(MAKE) all CC=arm-none-eabi-gcc AR=arm-none-eabi-ar CFLAGS='-mcpu=cortex-m3 -Os -Werror' \
		CPPFLAGS= LDFLAGS= BUILD=$(BUILD)/arm

$(BUILD)/tests/ecosystem/platforms/run: | bare-metal-libraries
