ARM_MAKE = $(MAKE) all CC=arm-none-eabi-gcc AR=arm-none-eabi-ar CPPFLAGS= LDFLAGS=

.PHONY: bare-metal-libraries small-firmware-libraries
bare-metal-libraries:
	+$(ARM_MAKE) CFLAGS='-mcpu=cortex-m3 -Os -Werror' BUILD=$(BUILD)/arm

small-firmware-libraries:
	+$(ARM_MAKE) BUILD=$(BUILD)/arm-small \
		CFLAGS='-mcpu=cortex-m0 -Os -ffunction-sections -fdata-sections --specs=nano.specs -Werror'

$(BUILD)/tests/ecosystem/platforms/run: | bare-metal-libraries small-firmware-libraries windows-libraries
